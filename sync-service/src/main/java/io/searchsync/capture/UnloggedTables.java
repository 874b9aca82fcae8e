package io.searchsync.capture;

import io.searchsync.base.Chore;
import io.searchsync.base.Failures;
import io.searchsync.control.CaptureState;
import io.searchsync.schema.catalog.Catalog;
import io.searchsync.schema.catalog.TableName;
import io.searchsync.source.Pools;
import io.searchsync.source.TableCreations;
import io.searchsync.source.Timeline;
import java.time.Duration;
import java.util.List;
import org.springframework.stereotype.Component;

/** Notices a used table that was created anew behind the binlog's back. */
@Component
class UnloggedTables implements Chore {
  private final TableCreations tables;
  private final Timeline timeline;
  private final CaptureState capture;
  private final Pools pools;
  private List<TableCreations.Renewal> found = List.of();
  private long foundBefore;

  UnloggedTables(TableCreations tables, Timeline timeline, CaptureState capture, Pools pools) {
    this.pools = pools;
    this.tables = tables;
    this.timeline = timeline;
    this.capture = capture;
  }

  @Override
  public String activity() {
    return "looking for restored tables";
  }

  @Override
  public Duration rest() {
    return Duration.ofSeconds(2);
  }

  @Override
  public void run() {
    if (!found.isEmpty() && capture.progress().publishedTick() < foundBefore) {
      return;
    }
    tables.takeAsUnlogged(found);
    List<TableCreations.Renewal> renewals = tables.renewals();
    if (!renewals.isEmpty()) {
      foundBefore = timeline.barrierTick();
    }
    found = renewals;
    tables.reopenGrown(this::estimateRows);
  }

  private long estimateRows(TableName table) {
    try {
      return pools.snapshot(
          connection -> new Catalog(connection, table.database()).estimateRows(table));
    } catch (Failures.Explained lockedOrGone) {
      return 0; // That is the holdup of its own indices, and not of all.
    }
  }
}
