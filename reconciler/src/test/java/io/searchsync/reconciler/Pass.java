package io.searchsync.reconciler;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** A whole pass over a {@link World}, in the order in which the service runs one. */
final class Pass {
  static final RangeScan.Sizes SIZES = new RangeScan.Sizes(30, 5);
  static final int SUSPECTS_PER_RECHECK = 50;
  private static final int ROWS_PER_RANGE = 110;

  private Pass() {}

  static List<Drift> run(World world, boolean repair) {
    world.mark().settle();
    long estimate = world.rows.size();
    var tally = new SlotTally(estimate);
    Leads leads = Leads.UNSLOTTED;
    String after = null;
    do {
      String upTo =
          (after == null ? world.rows : world.rows.tailMap(after, false))
              .keySet().stream().skip(ROWS_PER_RANGE - 1).findFirst().orElse(null);
      var part = new SlotTally(estimate);
      leads = leads.plus(scan(world, after, upTo, part));
      tally.addAll(part.toBytes());
      after = upTo;
    } while (after != null);
    if (!world.keys.ordered()) {
      leads = leads.plus(tally.compare(world));
    }

    var drift = new ArrayList<Drift>();
    var recheck = new Recheck(world, world, world);
    for (Leads part : leads.split(SUSPECTS_PER_RECHECK)) {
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

  private static Leads scan(World world, String after, String upTo, SlotTally tally) {
    Keys keys = world.keys;
    RangeScan scan;
    Predicate<Expected> inRange;
    if (keys.ordered()) {
      var range =
          new SlotRange(
              after == null ? Long.MIN_VALUE : keys.slot(after),
              upTo == null ? Long.MAX_VALUE : keys.slot(upTo));
      scan = RangeScan.ordered(world, SIZES, range);
      inRange = row -> row.slot() >= range.from() && row.slot() < range.to();
    } else {
      scan = RangeScan.hashed(world, SIZES, tally);
      inRange =
          row ->
              (after == null || row.id().compareTo(after) > 0)
                  && (upTo == null || row.id().compareTo(upTo) <= 0);
    }
    world.beforeRead.run();
    world.rows.values().stream().filter(inRange).toList().forEach(scan::add);
    return scan.finish();
  }

  private static void repair(World world, Drift drift) {
    world.rewrite(drift.id(), null);
    drift.copies().forEach(copy -> world.rewrite(drift.id(), copy.routing()));
  }
}
