package io.searchsync.service;

import io.searchsync.base.Pause;
import io.searchsync.config.Settings;
import io.searchsync.control.ControlSchema;
import io.searchsync.control.Debts;
import io.searchsync.control.Generation;
import io.searchsync.control.Home;
import io.searchsync.control.Indices;
import io.searchsync.search.SearchException;
import io.searchsync.search.Searches;
import io.searchsync.source.Timeline;
import io.searchsync.status.Readiness;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Keeps a copy of the installation, such as one restored on a staging server, from writing. It has
 * the original's indices and topics on record, and would make them equal to its own tables.
 */
@Component
public class CopyGuard {
  private static final Logger log = LoggerFactory.getLogger(CopyGuard.class);

  /** The data folder learns of other instances' ticks a moment late. */
  private static final long SLACK_MICROS = TimeUnit.SECONDS.toMicros(10);

  private final Home home;
  private final Searches searches;
  private final ControlSchema control;
  private final Timeline timeline;
  private final Indices indices;
  private final Debts debts;
  private final Readiness readiness;
  private final Settings settings;
  private volatile boolean confirmed;

  CopyGuard(
      Home home,
      ControlSchema control,
      Timeline timeline,
      Indices indices,
      Debts debts,
      Readiness readiness,
      Settings settings,
      Searches searches) {
    this.searches = searches;
    this.home = home;
    this.control = control;
    this.timeline = timeline;
    this.indices = indices;
    this.debts = debts;
    this.readiness = readiness;
    this.settings = settings;
  }

  /** The operator says that this MySQL is the real one. False if that is not in doubt. */
  public boolean confirm() {
    boolean inDoubt = readiness.doubt().isPresent();
    confirmed = confirmed || inDoubt;
    return inDoubt;
  }

  /** Returns once this instance may write. Another instance's start can settle the doubt too. */
  void awaitClearance() {
    while (true) {
      // The cluster first: whatever the installation itself has written by then, its clock has
      // passed.
      OptionalLong newest = newestVersion();
      Optional<String> doubt = doubt(newest);
      if (doubt.isEmpty() || confirmed) {
        if (doubt.isPresent()) {
          debts.oweAll("the operator confirmed that MySQL failed over or was restored");
        }
        newest.ifPresent(timeline::saw);
        timeline.tick();
        home.settle();
        readiness.setDoubt(null);
        return;
      }
      if (readiness.doubt().isEmpty()) {
        log.warn("{}", doubt.get());
      }
      readiness.setDoubt(doubt.get());
      Pause.millis(1000);
    }
  }

  private Optional<String> doubt(OptionalLong newest) {
    boolean known = home.known();
    long lastTick = Math.max(timeline.stored(), known ? timeline.highestSeen() : 0);
    String sign;
    if (newest.orElse(0) > lastTick + SLACK_MICROS) {
      sign = "its indices hold writes that are newer than anything it knows of";
    } else if (!known
        && (home.moved() || timeline.sourceMoved())
        && (newest.isPresent() || !settings.kafka().embedded())) {
      sign =
          "it was last used on another server, under another name or in another folder, and this data folder has not seen it move";
    } else {
      return Optional.empty();
    }
    return Optional.of(
        ("This installation, with %s and MySQL at %s, may be a copy: %s. Nothing is written, since that would overwrite the original's indices. "
                + "If it is a copy, delete that state, and use another cluster or other index names. "
                + "If this MySQL has taken the original's place, after a failover or a restore, run: searchsync confirm-source")
            .formatted(control.store(), settings.mysql().login().address(), sign));
  }

  /**
   * The version of the last write that searches can find. Empty if the cluster has none of the
   * indices.
   */
  private OptionalLong newestVersion() {
    return indices.refresh().currentGenerations().stream()
        .map(this::newestVersion)
        .flatMapToLong(OptionalLong::stream)
        .max();
  }

  private OptionalLong newestVersion(Generation generation) {
    try {
      return OptionalLong.of(searches.newestVersion(generation.physicalName()));
    } catch (SearchException e) {
      if (e.status() == 0) {
        throw e;
      }
      // One index that is closed or red must not keep the others from starting.
      return e.status() == 404 ? OptionalLong.empty() : OptionalLong.of(0);
    }
  }
}
