package io.searchsync.reconciler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Properties of a whole pass, each over many seeded worlds. */
class ComparisonTest {
  private static final int SEEDS = 60;

  @ParameterizedTest
  @EnumSource
  void findsExactlyWhatWasPlantedAndEachIdOnce(Keys keys) {
    for (int seed = 0; seed < SEEDS; seed++) {
      var random = new Random(seed);
      var world = new World(keys);
      var damage = new Damage(world, random, seed < 3 ? seed : random.nextInt(600));
      damage.plant(random.nextInt(seed % 4 == 0 ? 700 : 20));

      assertThat(kinds(Pass.run(world, false))).as("seed %d", seed).isEqualTo(damage.planted);
      assertThat(kinds(Pass.run(world, true)))
          .as("seed %d, repairing", seed)
          .isEqualTo(damage.planted);

      damage.planted.values().removeIf(kind -> kind != Drift.Kind.UNCHECKED);
      assertThat(kinds(Pass.run(world, false)))
          .as("seed %d, after the repair", seed)
          .isEqualTo(damage.planted);
    }
  }

  @ParameterizedTest
  @EnumSource
  void liveChangesAreNeverDriftAndHideNone(Keys keys) {
    for (int seed = 0; seed < SEEDS; seed++) {
      var random = new Random(seed);
      var world = new World(keys);
      var damage = new Damage(world, random, 300);
      damage.plant(seed % 2 * 15);
      List<String> sound =
          world.rows.keySet().stream().filter(id -> !damage.planted.containsKey(id)).toList();
      String hotAndDoubled = sound.get(0);
      damage.duplicate(hotAndDoubled);
      List<String> hot = sound.subList(1, 12);
      world.beforeRead =
          () -> {
            for (int i = 0; i < 10; i++) {
              String id =
                  random.nextInt(4) > 0 ? hot.get(random.nextInt(hot.size())) : keys.any(random);
              if (!damage.planted.containsKey(id)) {
                // Few contents, so that rows often return to what they were.
                world.commit(
                    id,
                    random.nextBoolean()
                        ? null
                        : world.document(
                            id,
                            null,
                            (id + random.nextInt(2)).hashCode() * 0x9E3779B1 ^ id.hashCode() << 7));
              }
            }
            world.commit(hotAndDoubled, damage.anyDocument(hotAndDoubled));
            world.deliver(random.nextInt(20));
            if (random.nextInt(3) == 0) {
              world.refresh();
            }
          };

      assertThat(kinds(Pass.run(world, false))).as("seed %d", seed).isEqualTo(damage.planted);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aReadThatFailsFailsThePass(Keys keys) {
    var world = new World(keys);
    new Damage(world, new Random(1), 200).plant(30);
    var reads = new AtomicInteger();
    world.beforeRead = reads::incrementAndGet;
    Pass.run(world, false);

    for (int failing = 1; failing <= reads.get(); failing++) {
      var left = new AtomicInteger(failing);
      world.beforeRead =
          () -> {
            if (left.decrementAndGet() == 0) {
              throw new IllegalStateException("a shard is down");
            }
          };
      assertThatThrownBy(() -> Pass.run(world, false)).hasMessage("a shard is down");
    }
  }

  @ParameterizedTest
  @EnumSource
  void anEqualIndexIsNeverListedAndAFewFaultsListLittle(Keys keys) {
    var world = new World(keys);
    var damage = new Damage(world, new Random(2), 3000);
    assertThat(Pass.run(world, false)).isEmpty();
    assertThat(world.documentsListed).isZero();
    assertThat(world.settles).isOne();

    damage.plant(4);
    assertThat(kinds(Pass.run(world, false))).isEqualTo(damage.planted);
    assertThat(world.documentsListed).isLessThan(world.rows.size() / 4);
    assertThat(world.settles).isLessThan(8);
  }

  @ParameterizedTest
  @EnumSource
  void totalDriftIsReadInBoundedPiecesAndLinearTime(Keys keys) {
    var random = new Random(3);
    var world = new World(keys);
    var damage = new Damage(world, random, 2500);
    int documents = world.rows.size();
    world.rows.replaceAll((id, row) -> damage.anyDocument(id));
    assertThat(kinds(Pass.run(world, false)))
        .hasSize(documents)
        .allSatisfy((id, kind) -> assertThat(kind).isEqualTo(Drift.Kind.STALE));

    world.rows.clear();
    assertThat(kinds(Pass.run(world, false)))
        .hasSize(documents)
        .allSatisfy((id, kind) -> assertThat(kind).isEqualTo(Drift.Kind.ORPHANED));

    assertThat(world.largestAnswer)
        .isLessThanOrEqualTo(
            Math.max(Pass.ROWS_PER_RANGE, Pass.SUSPECTS_PER_RECHECK + World.LISTING_PAGE));
    assertThat(world.documentsListed).isLessThanOrEqualTo(2 * 3L * documents);
  }

  /** Throws if an id was reported twice. */
  private static Map<String, Drift.Kind> kinds(List<Drift> drift) {
    return drift.stream().collect(Collectors.toMap(Drift::id, Drift::kind));
  }
}
