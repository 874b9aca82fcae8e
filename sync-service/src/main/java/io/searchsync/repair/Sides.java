package io.searchsync.repair;

import io.searchsync.apply.Barrier;
import io.searchsync.control.Generation;
import io.searchsync.control.GenerationGone;
import io.searchsync.control.Indices;
import io.searchsync.kafka.RecentChanges;
import io.searchsync.kafka.Subject;
import io.searchsync.reconciler.LiveChanges;
import io.searchsync.reconciler.Recheck;
import io.searchsync.search.SearchCluster;
import io.searchsync.search.SearchSide;
import io.searchsync.write.DocumentReads;
import io.searchsync.write.Snapshots;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.springframework.stereotype.Component;

/**
 * Gives the comparison its view of one generation: MySQL, the index, and the changes between them.
 */
@Component
class Sides {
  private final Indices indices;
  private final Snapshots snapshots;
  private final DocumentReads reads;
  private final SearchCluster cluster;
  private final Barrier barrier;
  private final RecentChanges recent;

  Sides(
      Indices indices,
      Snapshots snapshots,
      DocumentReads reads,
      SearchCluster cluster,
      Barrier barrier,
      RecentChanges recent) {
    this.indices = indices;
    this.snapshots = snapshots;
    this.reads = reads;
    this.cluster = cluster;
    this.barrier = barrier;
    this.recent = recent;
  }

  Generation generation(long id) {
    return indices.lookUp(id).filter(Generation::current).orElseThrow(() -> new GenerationGone(id));
  }

  MysqlSide mysql(long generation) {
    return new MysqlSide(snapshots, reads, generation);
  }

  SearchSide index(long id) {
    Generation generation = generation(id);
    return new SearchSide(cluster, generation.physicalName(), generation.definition());
  }

  /**
   * @param waiting told what a settling waits for; it may throw to give up
   */
  Recheck recheck(long id, Consumer<String> waiting) {
    Generation generation = generation(id);
    return new Recheck(
        mysql(id),
        index(id),
        () -> {
          Map<TopicPartition, Long> mark = recent.mark(generation.index());
          return new LiveChanges.Mark() {
            @Override
            public void settle() {
              barrier.await(id, waiting);
            }

            @Override
            public Set<String> changed(Set<String> ids) {
              settle(); // A write can show a change whose record is not in the lane yet.
              return changedSince(mark, generation, ids);
            }
          };
        });
  }

  /** Those of the documents that may have come or gone since the mark. */
  private Set<String> changedSince(
      Map<TopicPartition, Long> mark, Generation generation, Set<String> ids) {
    boolean byJoins = snapshots.model(generation.id()).filtersByJoins();
    var changed = new HashSet<String>();
    var links = new HashMap<Integer, Set<List<String>>>();
    recent.since(
        mark,
        generation,
        subject -> {
          if (subject instanceof Subject.Document document && ids.contains(document.id().text())) {
            changed.add(document.id().text());
          } else if (byJoins && subject instanceof Subject.Link link) {
            links.computeIfAbsent(link.watch(), watch -> new HashSet<>()).add(link.values());
          }
        });
    links.forEach(
        (watch, values) ->
            changed.addAll(mysql(generation.id()).reached(watch, List.copyOf(values), ids)));
    return changed;
  }
}
