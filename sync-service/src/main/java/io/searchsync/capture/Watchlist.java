package io.searchsync.capture;

import io.searchsync.control.Generation;
import io.searchsync.control.Indices;
import io.searchsync.control.SourceClock;
import io.searchsync.control.UsedTables;
import io.searchsync.lanes.LaneTopics;
import io.searchsync.runtime.Failures;
import io.searchsync.runtime.Troubles;
import io.searchsync.schema.InvalidDefinitionException;
import io.searchsync.schema.catalog.Table;
import io.searchsync.source.Binlog;
import io.searchsync.source.Mysql;
import io.searchsync.source.Pools;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The generations that capture follows, bound to their tables. Belongs to the binlog's thread. */
final class Watchlist {
  private static final Logger log = LoggerFactory.getLogger(Watchlist.class);
  private static final String UNFIT = "";
  private static final Duration RETRY_UNFIT = Duration.ofSeconds(5);

  private final Pools pools;
  private final Mysql mysql;
  private final SourceClock clock;
  private final Indices indices;
  private final LaneTopics topics;
  private final UsedTables usedTables;
  private final Map<Long, Watched> watched = new LinkedHashMap<>();

  /**
   * Of every current generation. One that is not in {@link #watched} does not fit its tables now.
   */
  private final Map<Long, String> fingerprints = new HashMap<>();

  private final SetAside setAside;
  private long boundNanos;
  private int version;
  private int updates;

  Watchlist(
      Pools pools,
      Mysql mysql,
      SourceClock clock,
      Indices indices,
      LaneTopics topics,
      UsedTables usedTables,
      Troubles troubles) {
    setAside = new SetAside(troubles);
    this.usedTables = usedTables;
    this.pools = pools;
    this.mysql = mysql;
    this.clock = clock;
    this.indices = indices;
    this.topics = topics;
  }

  Collection<Watched> all() {
    return watched.values();
  }

  /** Changes whenever {@link #all} does. */
  int version() {
    return version;
  }

  /**
   * Changes with {@link #version}, and also when another generation may have become the main one.
   */
  int updates() {
    return updates;
  }

  boolean anyUnfit() {
    return fingerprints.size() > watched.size();
  }

  /**
   * Tries again those that are not followed. A grant can be mended without any DDL on the table.
   */
  void beforeTransaction(Findings findings) {
    if (setAside.release()
        || (anyUnfit() && System.nanoTime() - boundNanos > RETRY_UNFIT.toNanos())) {
      update(Set.of(), findings);
    }
    setAside.owe(findings);
  }

  /**
   * Takes up new generations, drops retired ones, and binds again those in {@code touched} and
   * those that did not fit.
   */
  void update(Set<Long> touched, Findings findings) {
    clock.tick(); // What the binlog has just shown may not be visible before this.
    List<Generation> current = indices.refresh().currentGenerations();
    Set<Long> ids = current.stream().map(Generation::id).collect(Collectors.toSet());
    if (watched.keySet().retainAll(ids)) {
      version++;
    }
    fingerprints.keySet().retainAll(ids);
    setAside.retainAll(ids);
    for (Generation generation : current) {
      long id = generation.id();
      fingerprints.putIfAbsent(id, generation.fingerprint());
      if ((touched.contains(id) || !watched.containsKey(id)) && !setAside.holds(id)) {
        SetAside.obstacleTo(() -> bind(generation, findings))
            .ifPresent(reason -> setAside(generation, reason));
      }
    }
    setAside.owe(findings);
    boundNanos = System.nanoTime();
    updates++;
  }

  private void setAside(Generation generation, String reason) {
    log.warn(
        "Capture goes on without generation {} of index {} for now: {}",
        generation.id(),
        generation.index(),
        reason);
    drop(generation);
    setAside.add(
        generation.id(),
        reason,
        () -> {
          var unused = lookUp(generation);
        });
  }

  private void drop(Generation generation) {
    if (watched.remove(generation.id()) != null) {
      version++;
    }
  }

  /** Touches none of this list's state. */
  private Watched lookUp(Generation generation) {
    var unused = topics.ensure(generation.index());
    return pools.snapshot(
        connection ->
            new Watched(
                generation,
                mysql.bind(generation.definition(), connection),
                Binlog.head(connection)));
  }

  private void bind(Generation generation, Findings findings) {
    String fingerprint;
    String reason = "its tables' columns or keys, or the time zone, changed";
    try {
      Watched bound = lookUp(generation);
      usedTables.register(
          generation.id(), bound.tables().map(Table::name).collect(Collectors.toSet()));
      watched.put(generation.id(), bound);
      version++;
      fingerprint = bound.model().fingerprint();
      List<String> revisions =
          bound.model().revisionsSince(fingerprints.getOrDefault(generation.id(), UNFIT));
      if (!revisions.isEmpty()) {
        reason = "some of its values are written differently now";
        log.info(
            "Index {}: a pass will rewrite the documents of generation {}, since now {}",
            generation.index(),
            generation.id(),
            Failures.printable(String.join("; ", revisions)));
      }
    } catch (InvalidDefinitionException e) {
      // Readers meet the same problem, and report it. Whatever changes meanwhile is owed.
      drop(generation);
      fingerprint = UNFIT;
    }
    if (!fingerprint.equals(fingerprints.put(generation.id(), fingerprint))) {
      findings.fingerprints.put(generation.id(), fingerprint);
      findings.debts.put(generation.id(), reason);
    }
  }
}
