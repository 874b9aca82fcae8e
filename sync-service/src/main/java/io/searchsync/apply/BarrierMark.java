package io.searchsync.apply;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How far a wait has come. Changes pass capture, Kafka and the tasks lane in that order, so each
 * stage's target is taken once the stage before is passed, and only once: later changes cannot
 * prolong the wait. A cascade's task stores one.
 *
 * @param waitingFor null once the barrier is passed
 */
record BarrierMark(
    long tick,
    @Nullable String topicIds,
    @Nullable List<End> ends,
    @Nullable Long lastTask,
    @Nullable String waitingFor) {
  record End(String topic, int partition, long offset) {}

  /** One generation's stages, as they are at the moment of each call. */
  interface Stages {
    long publishedTick();

    @Nullable String topicIds();

    List<End> laneEnds();

    long recordsBefore(List<End> ends);

    long lastTask();

    long tasksUpTo(long lastTask);
  }

  static BarrierMark at(long tick) {
    return new BarrierMark(tick, null, null, null, "capture to read the binlog up to the call");
  }

  boolean passed() {
    return waitingFor == null;
  }

  /** Goes as far as it can without waiting. */
  BarrierMark advance(Stages stages) {
    // Offsets taken in topics that have since been replaced would never be reached.
    boolean sameTopics = Objects.equals(topicIds, stages.topicIds());
    List<End> targets = sameTopics ? ends : null;
    Long last = sameTopics ? lastTask : null;
    if (targets == null) {
      if (stages.publishedTick() < tick) {
        return at(tick);
      }
      targets = stages.laneEnds();
    }
    String topics = stages.topicIds();
    if (last == null) {
      long records = stages.recordsBefore(targets);
      if (records > 0) {
        return new BarrierMark(
            tick, topics, targets, null, records + " Kafka records to be written");
      }
      last = stages.lastTask();
    }
    long open = stages.tasksUpTo(last);
    return new BarrierMark(
        tick, topics, targets, last, open > 0 ? open + " fan-outs to finish" : null);
  }
}
