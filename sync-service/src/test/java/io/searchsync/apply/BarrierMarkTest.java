package io.searchsync.apply;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.base.Json;
import java.util.List;
import org.junit.jupiter.api.Test;

class BarrierMarkTest {
  /** One partition, and tasks that end in the order of their numbers. */
  private static final class World implements BarrierMark.Stages {
    long published;
    String topic = "first";
    long end;
    long committed;
    long added;
    long finished;

    @Override
    public long publishedTick() {
      return published;
    }

    @Override
    public String topicIds() {
      return topic;
    }

    @Override
    public List<BarrierMark.End> laneEnds() {
      return List.of(new BarrierMark.End("changes", 0, end));
    }

    @Override
    public long recordsBefore(List<BarrierMark.End> ends) {
      return Math.max(0, ends.get(0).offset() - committed);
    }

    @Override
    public long lastTask() {
      return added;
    }

    @Override
    public long tasksUpTo(long lastTask) {
      return Math.max(0, lastTask - finished);
    }
  }

  private final World world = new World();
  private BarrierMark mark = BarrierMark.at(100);

  /** By way of its stored form, as a cascade does. */
  private String waitingFor() {
    mark = Json.MAPPER.treeToValue(Json.of(mark.advance(world)), BarrierMark.class);
    return mark.waitingFor();
  }

  @Test
  void eachTargetIsTakenOnlyOnceTheStageBeforeIsPassed() {
    assertThat(waitingFor()).startsWith("capture");
    world.end = 5;
    world.published = 100;
    assertThat(waitingFor()).isEqualTo("5 Kafka records to be written");
    world.added = 2;
    world.committed = 5;
    assertThat(waitingFor()).isEqualTo("2 fan-outs to finish");
    world.finished = 2;
    assertThat(waitingFor()).isNull();
  }

  @Test
  void laterChangesDoNotProlongIt() {
    world.published = 100;
    world.end = 5;
    world.added = 1;
    assertThat(waitingFor()).startsWith("5 Kafka");
    world.end = 50;
    world.committed = 5;
    assertThat(waitingFor()).startsWith("1 fan-outs");
    world.added = 9;
    world.finished = 1;
    assertThat(waitingFor()).isNull();
  }

  @Test
  void endsInATopicThatWasReplacedAreTakenAgain() {
    world.published = 100;
    world.end = 500;
    assertThat(waitingFor()).startsWith("500 Kafka");
    world.topic = "second";
    world.end = 1;
    assertThat(waitingFor()).startsWith("1 Kafka");
    world.committed = 1;
    assertThat(waitingFor()).isNull();
  }
}
