package io.searchsync.ops.bench;

import static io.searchsync.ops.bench.Workload.CATCH_UP_HOT;
import static io.searchsync.ops.bench.Workload.CATCH_UP_UNIFORM;
import static io.searchsync.ops.bench.Workload.COUNTERS;
import static io.searchsync.ops.bench.Workload.FAN_OUT;
import static io.searchsync.ops.bench.Workload.JOINED_LOAD;
import static io.searchsync.ops.bench.Workload.LATENCY;
import static io.searchsync.ops.bench.Workload.LOAD;
import static io.searchsync.ops.bench.Workload.RECONCILE;
import static io.searchsync.ops.bench.Workload.REINDEX;
import static io.searchsync.ops.bench.Workload.TEN_TIMES;
import static io.searchsync.ops.bench.Workload.UNINDEXED;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;

/**
 * One run of the workloads that share an index. To save time, each goes on from the indices that
 * the one before it left, and all contenders read the same backlog, one after another.
 */
final class Round implements AutoCloseable {
  static final Workload[] PLAIN = {
    LOAD, CATCH_UP_UNIFORM, CATCH_UP_HOT, LATENCY, UNINDEXED, RECONCILE, REINDEX
  };

  private final Rig rig;
  private final Options options;
  private final Catalogue catalogue;
  private final Shape shape;
  private final Updates updates;
  private final RawBulk raw;
  private final Searchsync searchsync;
  private final LiveRuns live;
  private final List<Contender> contenders = new ArrayList<>();

  Round(Rig rig, Catalogue catalogue, Shape shape, SplittableRandom random) {
    this.rig = rig;
    this.options = rig.options();
    this.catalogue = catalogue;
    this.shape = shape;
    this.updates = new Updates(catalogue, random);
    this.raw = new RawBulk(rig.search(), catalogue, shape);
    this.searchsync = new Searchsync(rig, catalogue, shape);
    this.live = new LiveRuns(rig, updates, shape);
    contenders.add(searchsync);
  }

  void plain() {
    if (options.flink && options.wants(LOAD, CATCH_UP_UNIFORM, CATCH_UP_HOT, LATENCY)) {
      contenders.add(new Flink(rig, catalogue, shape));
    }
    if (options.readOnly) {
      contenders.add(new Searchsync(rig, catalogue, shape).readOnly());
    }
    if (options.wants(LOAD, CATCH_UP_UNIFORM, CATCH_UP_HOT, RECONCILE)) {
      timeRaw(LOAD, raw::load);
    }
    eachInTurn(LOAD);
    catchUp(CATCH_UP_UNIFORM, 0);
    catchUp(CATCH_UP_HOT, 0.9);
    if (options.wants(LATENCY)) {
      contenders.stream()
          .filter(contender -> !contender.equals(searchsync))
          .forEach(this::peerLatency);
    }
    if (!options.wants(LATENCY, UNINDEXED, RECONCILE, REINDEX)) {
      return;
    }
    rig.bringUp(LATENCY, searchsync, false);
    if (options.wants(RECONCILE)) {
      new ReconcileRuns(rig, searchsync, catalogue).cleanThenFaulty(updates);
    }
    if (options.wants(UNINDEXED)) {
      live.unindexed(searchsync);
    }
    if (options.wants(LATENCY, REINDEX)) {
      double undisturbed = live.latency(searchsync);
      if (options.wants(REINDEX)) { // Last, since the old generation goes on taking writes.
        live.reindex(searchsync, undisturbed);
      }
    }
  }

  void joined() {
    if (options.flink) {
      contenders.add(new Flink(rig, catalogue, shape));
    }
    timeRaw(JOINED_LOAD, raw::load);
    eachInTurn(JOINED_LOAD);
  }

  void branded() {
    rig.bringUp(FAN_OUT, searchsync, false);
    if (options.wants(FAN_OUT)) {
      live.fanOut(searchsync);
    }
    if (options.wants(COUNTERS)) {
      live.counters(searchsync);
    }
  }

  void tenTimes() {
    rig.bringUp(TEN_TIMES, searchsync, true);
    new ReconcileRuns(rig, searchsync, catalogue).clean(TEN_TIMES, Measure.FIRST_PASS);
    rig.check(TEN_TIMES, searchsync, catalogue, shape);
  }

  private void catchUp(Workload workload, double hotShare) {
    if (options.wants(workload)) {
      int[] ids = updates.backlog(hotShare);
      timeRaw(workload, () -> raw.write(ids));
      eachInTurn(workload);
    }
  }

  private void timeRaw(Workload workload, DoubleSupplier seconds) {
    rig.awaitMerges();
    rig.report().add(workload, RawBulk.NAME, Measure.WRITING, seconds.getAsDouble());
  }

  private void eachInTurn(Workload workload) {
    boolean timed = options.wants(workload);
    for (Contender contender : contenders) {
      rig.bringUp(workload, contender, timed);
      contender.stop();
      if (timed) {
        rig.check(workload, contender, catalogue, shape);
      }
    }
  }

  private void peerLatency(Contender peer) {
    // A peer shows that it is up only by writing.
    catalogue.database().execute(Updates.statement("sales = sales + 1", 1));
    rig.bringUp(LATENCY, peer, false);
    live.latency(peer);
    peer.stop();
  }

  @Override
  public void close() {
    contenders.forEach(Contender::close);
    raw.close();
  }
}
