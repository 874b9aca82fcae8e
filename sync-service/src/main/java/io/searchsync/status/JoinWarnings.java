package io.searchsync.status;

import io.searchsync.base.Chore;
import io.searchsync.base.Failures;
import io.searchsync.control.Generation;
import io.searchsync.control.Indices;
import io.searchsync.schema.InvalidDefinitionException;
import io.searchsync.source.JoinIndexes;
import io.searchsync.source.Mysql;
import io.searchsync.source.Pools;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Keeps a view of the joins that lack an index, for the status and the log. It looks at the tables
 * itself, since no reader binds again for an index that is added or dropped.
 */
@Component
class JoinWarnings implements Chore {
  private static final Logger log = LoggerFactory.getLogger(JoinWarnings.class);
  private static final Duration BETWEEN_LOOKS = Duration.ofMinutes(1);

  /** Whoever follows the advice wants to see that it helped. */
  private static final Duration WHILE_WARNING = Duration.ofSeconds(5);

  private record Look(List<String> warnings, long nanos) {
    boolean recent() {
      return System.nanoTime() - nanos
          < (warnings.isEmpty() ? BETWEEN_LOOKS : WHILE_WARNING).toNanos();
    }
  }

  private final Indices indices;
  private final Pools pools;
  private final Mysql mysql;

  /** By physical index. */
  private volatile Map<String, Look> looks = Map.of();

  JoinWarnings(Indices indices, Pools pools, Mysql mysql) {
    this.indices = indices;
    this.pools = pools;
    this.mysql = mysql;
  }

  List<String> of(Generation generation) {
    Look look = looks.get(generation.physicalName());
    return look == null ? List.of() : look.warnings();
  }

  @Override
  public String activity() {
    return "looking for joins without an index";
  }

  @Override
  public Duration rest() {
    return Duration.ofSeconds(1);
  }

  @Override
  public boolean onEveryInstance() {
    return true;
  }

  @Override
  public void run() {
    var now = new HashMap<String, Look>();
    for (Generation generation : indices.currentGenerations()) {
      Look last = looks.get(generation.physicalName());
      now.put(
          generation.physicalName(),
          last != null && last.recent() ? last : new Look(find(generation), System.nanoTime()));
    }
    looks = now;
  }

  private List<String> find(Generation generation) {
    List<String> before = of(generation);
    try {
      List<String> found =
          JoinIndexes.missing(pools.snapshot(on -> mysql.bind(generation.definition(), on)));
      found.stream()
          .filter(warning -> !before.contains(warning))
          .forEach(
              warning -> log.warn("Index {}: {}", generation.index(), Failures.printable(warning)));
      return found;
    } catch (Failures.Explained | InvalidDefinitionException e) {
      log.debug("The readers of generation {} report this", generation.id(), e);
      return before;
    }
  }
}
