package io.searchsync.index;

import io.searchsync.base.Pause;
import io.searchsync.control.Generation;
import io.searchsync.job.RunningJob;
import io.searchsync.search.SearchCluster;
import io.searchsync.search.SearchException;
import io.searchsync.search.ShardCopies;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Waits for a new generation's replicas, so that the switch does not put every search on its
 * primaries. It cannot wait for all that are wanted: on a single node they never come.
 */
@Component
class Replicas {
  private static final Logger log = LoggerFactory.getLogger(Replicas.class);

  /** There are moments with no recovery before the first begins, and between one and the next. */
  private static final Duration PLACING = Duration.ofSeconds(1);

  /** For copies that have nodes to go to, and wait their turn behind other recoveries. */
  private static final Duration QUEUEING = Duration.ofMinutes(5);

  private static final long POLL_MILLIS = 250;

  private final SearchCluster cluster;

  Replicas(SearchCluster cluster) {
    this.cluster = cluster;
  }

  void await(RunningJob job, Generation generation) {
    int possible = copiesPerShard(generation.index());
    ShardCopies last = null;
    long quietSince = System.nanoTime();
    while (true) {
      ShardCopies copies = ShardCopies.of(cluster, generation.physicalName());
      if (copies.started() >= copies.wanted()) {
        return;
      }
      if (copies.recovering() || !copies.equals(last)) {
        quietSince = System.nanoTime();
      }
      Duration patience = copies.started() < possible * copies.primaries() ? QUEUEING : PLACING;
      if (System.nanoTime() - quietSince >= patience.toNanos()) {
        log.info(
            "Generation {} goes on with {} of its {} shard copies, since the cluster places no more",
            generation.id(),
            copies.started(),
            copies.wanted());
        return;
      }
      last = copies;
      job.stillWanted();
      Pause.millis(POLL_MILLIS);
    }
  }

  /** The index that serves now shows how many the cluster has room for. */
  private int copiesPerShard(String alias) {
    try {
      ShardCopies serving = ShardCopies.of(cluster, alias);
      return serving.started() / Math.max(1, serving.primaries());
    } catch (SearchException e) {
      log.debug("A closed or blocked index shows nothing, and may well be what is replaced", e);
      return 1;
    }
  }
}
