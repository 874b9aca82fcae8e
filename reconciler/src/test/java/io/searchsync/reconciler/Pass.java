package io.searchsync.reconciler;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** A whole pass over a {@link World}, in the order in which the service runs one. */
final class Pass {
  static final int SUSPECTS_PER_RECHECK = 50;
  static final int ROWS_PER_RANGE = 110;
  private static final int ROWS_PER_PAGE = 30;
  private static final int ROWS_PER_BLOCK = 5;

  private Pass() {}

  static List<Drift> run(World world, boolean repair) {
    world.mark().settle();
    SlotTally tally = SlotTally.sizedFor(world.rows.size());
    Candidates candidates = Candidates.UNSLOTTED;
    String after = null;
    do {
      String upTo =
          (after == null ? world.rows : world.rows.tailMap(after, false))
              .keySet().stream().skip(ROWS_PER_RANGE - 1).findFirst().orElse(null);
      candidates =
          candidates.plus(
              world.keys.ordered()
                  ? ordered(world, after, upTo)
                  : hashed(world, after, upTo, tally));
      tally = SlotTally.fromBytes(tally.toBytes());
      after = upTo;
    } while (after != null);
    if (!world.keys.ordered()) {
      candidates = candidates.plus(tally.compare(world));
    }

    var drift = new ArrayList<Drift>();
    var recheck = new Recheck(world, world, world);
    for (Candidates part : candidates.split(SUSPECTS_PER_RECHECK)) {
      List<String> suspects = part.suspects();
      Sweep sweep = part.sweep();
      do {
        Recheck.Outcome outcome = recheck.run(suspects, sweep);
        drift.addAll(outcome.drift());
        if (repair) {
          outcome.drift().forEach(found -> repair(world, found));
        }
        suspects = List.of();
        sweep = outcome.rest();
      } while (sweep != null);
    }
    return drift;
  }

  private static Candidates ordered(World world, String after, String upTo) {
    Candidates candidates = Candidates.NONE;
    var range =
        new SlotRange(
            after == null ? Long.MIN_VALUE : world.keys.slot(after),
            upTo == null ? Long.MAX_VALUE : world.keys.slot(upTo));
    while (range != null) {
      SlotRange wanted = range;
      List<Expected> rows =
          read(world, row -> row.slot() >= wanted.from() && row.slot() < wanted.to());
      int size = ROWS_PER_PAGE;
      while (size < rows.size() && !PageComparison.spansSlots(rows.subList(0, size))) {
        size += ROWS_PER_PAGE;
      }
      var result =
          new PageComparison(world, ROWS_PER_BLOCK)
              .ordered(range, rows.subList(0, Math.min(size, rows.size())), size >= rows.size());
      candidates = candidates.plus(result.candidates());
      range = result.rest();
    }
    return candidates;
  }

  private static Candidates hashed(World world, String after, String upTo, SlotTally tally) {
    var result =
        new PageComparison(world, ROWS_PER_BLOCK)
            .hashed(
                read(
                    world,
                    row ->
                        (after == null || row.id().compareTo(after) > 0)
                            && (upTo == null || row.id().compareTo(upTo) <= 0)));
    result.met().forEach(tally::add);
    return result.candidates();
  }

  private static List<Expected> read(World world, Predicate<Expected> inRange) {
    world.beforeRead.run();
    return world.rows.values().stream().filter(inRange).toList();
  }

  private static void repair(World world, Drift drift) {
    world.rewrite(drift.id(), null);
    drift.copies().forEach(copy -> world.rewrite(drift.id(), copy.routing()));
  }
}
