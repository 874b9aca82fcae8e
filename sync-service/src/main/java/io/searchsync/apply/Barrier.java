package io.searchsync.apply;

import io.searchsync.kafka.LaneTopics;
import io.searchsync.kafka.Lane;
import io.searchsync.kafka.GroupOffsets;
import io.searchsync.control.CaptureState;
import io.searchsync.control.Generation;
import io.searchsync.control.Indices;
import io.searchsync.control.SearchIndex;
import io.searchsync.source.Timeline;
import io.searchsync.control.UsedTables;
import io.searchsync.control.Tasks;
import io.searchsync.base.Pause;
import io.searchsync.search.PhysicalIndices;
import io.searchsync.control.GenerationGone;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Finds the moment when everything committed before a call is searchable in a generation, or
 * dead-lettered, or owed.
 */
@Component
public class Barrier {
  private static final Set<String> CAUSED_BY_CHANGES = Set.of(FanOutTask.KIND, CascadeTask.KIND);

  /**
   * How far a wait has come. Each target is taken once, so that later changes cannot prolong it.
   *
   * @param waitingFor null once the barrier is passed
   */
  record Mark(
      long tick,
      @Nullable String topicIds,
      @Nullable List<End> ends,
      @Nullable Long lastTask,
      @Nullable String waitingFor) {}

  record End(String topic, int partition, long offset) {}

  private final Timeline timeline;
  private final CaptureState capture;
  private final Indices indices;
  private final LaneTopics topics;
  private final AwaitedCounters awaitedCounters;
  private final Tasks tasks;
  private final PhysicalIndices physical;
  private final GroupOffsets offsets;
  private final UsedTables tables;

  Barrier(
      Timeline timeline,
      CaptureState capture,
      Indices indices,
      LaneTopics topics,
      AwaitedCounters awaitedCounters,
      Tasks tasks,
      PhysicalIndices physical,
      GroupOffsets offsets,
      UsedTables tables) {
    this.offsets = offsets;
    this.tables = tables;
    this.timeline = timeline;
    this.capture = capture;
    this.indices = indices;
    this.topics = topics;
    this.awaitedCounters = awaitedCounters;
    this.tasks = tasks;
    this.physical = physical;
  }

  /**
   * Blocks until the barrier is passed and the index refreshed. Not for a task: it waits for tasks.
   *
   * @param waiting told before each pause what is awaited; it may throw to give up
   */
  public void await(long generation, Consumer<String> waiting) {
    List<UsedTables.Renewal> renewals = tables.renewals(generation);
    Mark mark = null;
    for (int round = 0; ; round++) {
      mark = advance(current(generation), mark, EnumSet.allOf(Lane.class), CAUSED_BY_CHANGES);
      if (mark.waitingFor() == null) {
        tables.takeAsUnlogged(renewals);
        return;
      }
      waiting.accept(mark.waitingFor());
      Pause.millis(Math.min(100, 10 + 5L * round));
    }
  }

  Generation current(long generation) {
    return indices
        .lookUp(generation)
        .filter(Generation::current)
        .orElseThrow(() -> new GenerationGone(generation));
  }

  /** Goes as far as it can without waiting. */
  Mark advance(Generation generation, @Nullable Mark from, Set<Lane> lanes, Set<String> taskKinds) {
    long tick = from == null ? timeline.barrierTick() : from.tick();
    // Offsets taken in topics that have since been replaced would never be reached.
    boolean keep = from != null && Objects.equals(from.topicIds(), topicIds(generation));
    List<End> ends = from != null && keep ? from.ends() : null;
    Long lastTask = from != null && keep ? from.lastTask() : null;

    if (ends == null) {
      if (capture.progress().publishedTick() < tick) {
        return new Mark(tick, null, null, null, "capture to read the binlog up to the call");
      }
      List<TopicPartition> partitions = topics.ensure(generation.index());
      List<String> awaited =
          lanes.stream().map(lane -> topics.name(generation.index(), lane)).toList();
      ends =
          topics.endOffsets(partitions).entrySet().stream()
              .filter(end -> awaited.contains(end.getKey().topic()))
              .map(end -> new End(end.getKey().topic(), end.getKey().partition(), end.getValue()))
              .toList();
    }
    String topicIds = topicIds(generation);
    if (lastTask == null) {
      Map<TopicPartition, Long> unsettled =
          offsets.unsettled(
              ends.stream()
                  .collect(
                      Collectors.toMap(
                          end -> new TopicPartition(end.topic(), end.partition()), End::offset)));
      String counters = topics.name(generation.index(), Lane.COUNTERS);
      // Each time, since later counters that came in the same fetch hold its offset back too.
      if (unsettled.keySet().stream().anyMatch(partition -> partition.topic().equals(counters))) {
        awaitedCounters.ask(generation.index());
      }
      if (!unsettled.isEmpty()) {
        long records = unsettled.values().stream().mapToLong(Long::longValue).sum();
        return new Mark(tick, topicIds, ends, null, records + " Kafka records to be written");
      }
      lastTask = tasks.lastId();
    }
    long open = tasks.countUpTo(generation.id(), taskKinds, lastTask);
    if (open > 0) {
      return new Mark(tick, topicIds, ends, lastTask, open + " fan-outs to finish");
    }
    physical.refresh(generation.physicalName());
    return new Mark(tick, topicIds, ends, lastTask, null);
  }

  private @Nullable String topicIds(Generation generation) {
    return indices.find(generation.index()).map(SearchIndex::topicIds).orElse(null);
  }
}
