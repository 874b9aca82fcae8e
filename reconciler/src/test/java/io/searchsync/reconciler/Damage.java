package io.searchsync.reconciler;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;

/** Fills a {@link World} and harms it behind the stream's back, noting what a pass must find. */
final class Damage {
  final Map<String, Drift.Kind> planted = new HashMap<>();

  private final World world;
  private final Random random;

  Damage(World world, Random random, int rows) {
    this.world = world;
    this.random = random;
    for (int i = 0; i < rows; i++) {
      String id = world.keys.any(random);
      world.commit(id, anyDocument(id));
    }
    world.deliver(Integer.MAX_VALUE);
  }

  Expected anyDocument(String id) {
    return world.document(
        id, random.nextBoolean() ? null : "shard-" + random.nextInt(3), random.nextInt());
  }

  void plant(int faults) {
    var ids = new ArrayList<>(world.rows.keySet());
    Collections.shuffle(ids, random);
    for (int i = 0; i < faults; i++) {
      if (i < ids.size() && random.nextInt(4) > 0) {
        planted.put(ids.get(i), harm(world.rows.get(ids.get(i))));
      } else {
        orphan();
      }
    }
  }

  /** A copy under another routing, written from outside, beside a document that is right. */
  void duplicate(String id) {
    world.store(id, "elsewhere", null, null);
    planted.put(id, Drift.Kind.ORPHANED);
  }

  private Drift.Kind harm(Expected row) {
    String id = row.id();
    switch (random.nextInt(10)) {
      case 0 -> {
        world.erase(id, row.routing());
        return Drift.Kind.MISSING;
      }
      case 1 -> {
        world.rows.remove(id);
        return Drift.Kind.ORPHANED;
      }
      case 2 -> {
        duplicate(id);
        world.store(id, "another place", null, null);
        return Drift.Kind.ORPHANED;
      }
      case 3 -> {
        world.store(world.document(id, "an earlier routing", random.nextInt()));
        return Drift.Kind.ORPHANED;
      }
      case 4 -> {
        world.rows.put(id, new Expected(id, null, row.slot(), 0, "too large"));
        return Drift.Kind.UNCHECKED;
      }
      case 5 -> world.store(id, row.routing(), null, null);
      case 6 -> world.rows.put(id, world.document(id, "a new routing", random.nextInt()));
      case 7 -> world.store(id, row.routing(), row.slot() ^ (1L << 30), random.nextInt());
      case 8 -> {
        world.erase(id, row.routing());
        duplicate(id);
      }
      default -> world.rows.put(id, world.document(id, row.routing(), random.nextInt()));
    }
    return Drift.Kind.STALE;
  }

  private void orphan() {
    String id = random.nextBoolean() ? "junk" + random.nextInt() : world.keys.any(random);
    if (id.startsWith("junk")) {
      // No slot, or one beyond either end of the keys.
      Long slot =
          random.nextBoolean()
              ? null
              : Long.valueOf(random.nextBoolean() ? Long.MIN_VALUE : Long.MAX_VALUE - 1);
      world.store(id, null, slot, slot == null ? null : random.nextInt());
      if (random.nextBoolean()) {
        duplicate(id);
      }
    } else if (!world.rows.containsKey(id) && !planted.containsKey(id)) {
      world.store(anyDocument(id));
    } else {
      return;
    }
    planted.put(id, Drift.Kind.ORPHANED);
  }
}
