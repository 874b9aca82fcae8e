package io.searchsync.capture;

import io.searchsync.base.Failures;
import io.searchsync.base.Holdups;
import io.searchsync.control.Debts;
import io.searchsync.control.Generation;
import io.searchsync.control.Indices;
import io.searchsync.kafka.LaneTopics;
import io.searchsync.schema.InvalidDefinitionException;
import io.searchsync.schema.catalog.Table;
import io.searchsync.schema.document.DocumentModel;
import io.searchsync.source.Binlog;
import io.searchsync.source.Mysql;
import io.searchsync.source.Pools;
import io.searchsync.source.TableCreations;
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

/** The generations that capture follows, bound to their tables. Guarded by the listener's lock. */
final class FollowedGenerations {
  private static final Logger log = LoggerFactory.getLogger(FollowedGenerations.class);
  private static final String UNFIT = "";
  private static final Duration RETRY_UNFIT = Duration.ofSeconds(5);

  /** What capture must notice of a generation. */
  private record Standing(Generation.State state, List<Object> definition) {}

  private final Pools pools;
  private final Mysql mysql;
  private final Runnable fence;
  private final Indices indices;
  private final LaneTopics topics;
  private final TableCreations creations;
  private final Map<Long, FollowedGeneration> bound = new LinkedHashMap<>();

  /** Of every current generation. One that is not in {@link #bound} does not fit its tables now. */
  private final Map<Long, String> fingerprints = new HashMap<>();

  private final SetAside setAside;
  private Map<Long, Standing> states = Map.of();
  private long boundNanos;
  private int version;
  private int updates;

  /**
   * @param fence returns once reads show all that the binlog has sent
   */
  FollowedGenerations(
      Pools pools,
      Mysql mysql,
      Runnable fence,
      Indices indices,
      LaneTopics topics,
      TableCreations creations,
      Holdups holdups) {
    setAside = new SetAside(holdups);
    this.creations = creations;
    this.pools = pools;
    this.mysql = mysql;
    this.fence = fence;
    this.indices = indices;
    this.topics = topics;
  }

  Collection<FollowedGeneration> all() {
    return bound.values();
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

  /** Those that are followed, and those that owe what passes meanwhile. */
  Set<Long> known() {
    return states.keySet();
  }

  /**
   * For a source whose binlog does not show when generations come, go, change places or get another
   * definition.
   */
  void updateIfChanged(Unpublished found) {
    if (!statesOf(indices.currentGenerations()).equals(states)) {
      update(Set.of(), found);
    }
  }

  private static Map<Long, Standing> statesOf(List<Generation> generations) {
    return generations.stream()
        .collect(
            Collectors.toMap(
                Generation::id,
                generation -> new Standing(generation.state(), generation.definition().origin())));
  }

  boolean anyUnfit() {
    return fingerprints.size() > bound.size();
  }

  /**
   * Tries again those that are not followed. A grant can be mended without any DDL on the table.
   */
  void beforeTransaction(Unpublished found) {
    if (setAside.release()
        || (anyUnfit() && System.nanoTime() - boundNanos > RETRY_UNFIT.toNanos())) {
      update(Set.of(), found);
    }
    setAside.owe(found);
  }

  /**
   * Takes up new generations, drops retired ones, and binds again those in {@code touched}, those
   * with another definition, and those that did not fit.
   */
  void update(Set<Long> touched, Unpublished found) {
    fence.run();
    List<Generation> current = indices.refresh().currentGenerations();
    states = statesOf(current);
    Set<Long> ids = states.keySet();
    if (bound.keySet().retainAll(ids)) {
      version++;
    }
    fingerprints.keySet().retainAll(ids);
    setAside.retainAll(ids);
    for (Generation generation : current) {
      long id = generation.id();
      fingerprints.putIfAbsent(id, generation.fingerprint());
      if ((touched.contains(id) || !bound.containsKey(id) || isRedefined(generation))
          && !setAside.holds(id)) {
        SetAside.obstacleTo(() -> bind(generation, found))
            .ifPresent(reason -> setAside(generation, reason));
      }
    }
    setAside.owe(found);
    boundNanos = System.nanoTime();
    updates++;
  }

  private boolean isRedefined(Generation generation) {
    FollowedGeneration followed = bound.get(generation.id());
    return followed != null
        && !followed.generation().definition().origin().equals(generation.definition().origin());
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
    if (bound.remove(generation.id()) != null) {
      version++;
    }
  }

  /** Touches none of this list's state. */
  private FollowedGeneration lookUp(Generation generation) {
    var unused = topics.ensure(generation.index());
    return pools.snapshot(
        connection -> {
          DocumentModel model = mysql.bind(generation.definition(), connection);
          return new FollowedGeneration(
              generation,
              model,
              new Sieve(model.watches(), Sieve.Server.of(pools), System::nanoTime),
              Binlog.head(connection).position());
        });
  }

  private void bind(Generation generation, Unpublished found) {
    String fingerprint;
    boolean redefined = isRedefined(generation);
    String reason =
        redefined
            ? Debts.DEFINITION_CHANGED
            : "its tables' columns or keys, or the time zone, changed";
    try {
      FollowedGeneration fresh = lookUp(generation);
      creations.register(
          generation.id(), fresh.tables().map(Table::name).collect(Collectors.toSet()));
      bound.put(generation.id(), fresh);
      version++;
      fingerprint = fresh.model().fingerprint();
      List<String> revisions =
          fresh.model().revisionsSince(fingerprints.getOrDefault(generation.id(), UNFIT));
      if (!revisions.isEmpty() && !redefined) {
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
      found.fingerprints.put(generation.id(), fingerprint);
      found.debts.put(generation.id(), reason);
    }
  }
}
