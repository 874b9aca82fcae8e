package io.searchsync.apply;

import io.searchsync.base.Pause;
import io.searchsync.control.CaptureState;
import io.searchsync.control.Generation;
import io.searchsync.control.GenerationGone;
import io.searchsync.control.Indices;
import io.searchsync.control.SearchIndex;
import io.searchsync.control.TaskKind;
import io.searchsync.control.Tasks;
import io.searchsync.kafka.GroupOffsets;
import io.searchsync.kafka.Lane;
import io.searchsync.kafka.LaneTopics;
import io.searchsync.search.PhysicalIndices;
import io.searchsync.source.TableCreations;
import io.searchsync.source.Timeline;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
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
  private static final Set<TaskKind> CAUSED_BY_CHANGES = Set.of(TaskKind.FAN_OUT, TaskKind.CASCADE);

  private final Timeline timeline;
  private final CaptureState capture;
  private final Indices indices;
  private final LaneTopics topics;
  private final AwaitedCounters awaitedCounters;
  private final Tasks tasks;
  private final PhysicalIndices physical;
  private final GroupOffsets offsets;
  private final TableCreations tables;

  Barrier(
      Timeline timeline,
      CaptureState capture,
      Indices indices,
      LaneTopics topics,
      AwaitedCounters awaitedCounters,
      Tasks tasks,
      PhysicalIndices physical,
      GroupOffsets offsets,
      TableCreations tables) {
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
    List<TableCreations.Renewal> renewals = tables.renewals(generation);
    BarrierMark mark = begin();
    for (int round = 0; ; round++) {
      mark = advance(current(generation), mark, EnumSet.allOf(Lane.class), CAUSED_BY_CHANGES);
      if (mark.waitingFor() == null) {
        tables.takeAsUnlogged(renewals);
        return;
      }
      waiting.accept(mark.waitingFor());
      Pause.millis(pollMillis(round));
    }
  }

  /**
   * Blocks until no change can fall between a snapshot that is opened from now on and the stream.
   * Where the binlog shows the generation's own row, that is so from the start.
   *
   * @param stillWanted run before each pause; it may throw to give up
   */
  public void awaitFollowed(long generation, Runnable stillWanted) {
    for (int round = 0; !timeline.isEchoed() && !current(generation).followed(); round++) {
      if (round == 0) {
        var unused = timeline.barrierTick();
      }
      stillWanted.run();
      Pause.millis(pollMillis(round));
    }
  }

  private static long pollMillis(int round) {
    return Math.min(100, 10 + 5L * round);
  }

  Generation current(long generation) {
    return indices
        .lookUp(generation)
        .filter(Generation::current)
        .orElseThrow(() -> new GenerationGone(generation));
  }

  BarrierMark begin() {
    return BarrierMark.at(timeline.barrierTick());
  }

  /** Goes as far as it can without waiting, and refreshes the index once the barrier is passed. */
  BarrierMark advance(
      Generation generation, BarrierMark from, Set<Lane> lanes, Set<TaskKind> taskKinds) {
    BarrierMark mark = from.advance(new Stages(generation, lanes, taskKinds));
    if (mark.passed()) {
      physical.refresh(generation.physicalName());
    }
    return mark;
  }

  private final class Stages implements BarrierMark.Stages {
    private final long generation;
    private final String index;
    private final Set<Lane> lanes;
    private final Set<TaskKind> taskKinds;

    Stages(Generation generation, Set<Lane> lanes, Set<TaskKind> taskKinds) {
      this.generation = generation.id();
      index = generation.index();
      this.lanes = lanes;
      this.taskKinds = taskKinds;
    }

    @Override
    public long publishedTick() {
      return capture.progress().publishedTick();
    }

    @Override
    public @Nullable String topicIds() {
      return indices.find(index).map(SearchIndex::topicIds).orElse(null);
    }

    @Override
    public List<BarrierMark.End> laneEnds() {
      List<TopicPartition> partitions = topics.ensure(index);
      List<String> awaited = lanes.stream().map(lane -> topics.name(index, lane)).toList();
      return topics.endOffsets(partitions).entrySet().stream()
          .filter(end -> awaited.contains(end.getKey().topic()))
          .map(
              end ->
                  new BarrierMark.End(
                      end.getKey().topic(), end.getKey().partition(), end.getValue()))
          .toList();
    }

    @Override
    public long recordsBefore(List<BarrierMark.End> ends) {
      Map<TopicPartition, Long> unsettled =
          offsets.unsettled(
              ends.stream()
                  .collect(
                      Collectors.toMap(
                          end -> new TopicPartition(end.topic(), end.partition()),
                          BarrierMark.End::offset)));
      String counters = topics.name(index, Lane.COUNTERS);
      // Each time, since later counters that came in the same fetch hold its offset back too.
      if (unsettled.keySet().stream().anyMatch(partition -> partition.topic().equals(counters))) {
        awaitedCounters.ask(index);
      }
      return unsettled.values().stream().mapToLong(Long::longValue).sum();
    }

    @Override
    public long lastTask() {
      return tasks.lastId();
    }

    @Override
    public long tasksUpTo(long lastTask) {
      return tasks.countUpTo(generation, taskKinds, lastTask);
    }
  }
}
