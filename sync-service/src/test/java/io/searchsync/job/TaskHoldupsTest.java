package io.searchsync.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.base.Holdups;
import io.searchsync.base.ManualTicker;
import io.searchsync.control.Task;
import io.searchsync.control.TaskKind;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class TaskHoldupsTest {
  private final ManualTicker ticker = new ManualTicker();

  @Test
  void aHoldupEndsWhenOtherInstancesHaveMendedAllItsTasks() {
    var holdups = new Holdups(ticker);
    var tasks = new TaskHoldups(holdups);
    tasks.failed(
        new Task(1, 7, null, TaskKind.FAN_OUT, "{}"), new IllegalStateException("hung up"));
    tasks.failed(
        new Task(2, 7, null, TaskKind.FAN_OUT, "{}"), new IllegalStateException("hung up"));
    ticker.advance(Duration.ofSeconds(2));

    tasks.forgetMended(ids -> List.of(2L));
    assertThat(holdups.lasting()).hasSize(1);

    tasks.forgetMended(ids -> List.of());
    assertThat(holdups.lasting()).isEmpty();
  }

  @Test
  void anotherTasksSuccessDoesNotHideOneThatKeepsFailing() {
    var holdups = new Holdups(ticker);
    var tasks = new TaskHoldups(holdups);
    tasks.failed(new Task(1, 7, null, TaskKind.FAN_OUT, "{}"), new IllegalStateException("locked"));
    ticker.advance(Duration.ofSeconds(2));

    tasks.succeeded(new Task(2, 7, null, TaskKind.FAN_OUT, "{}"));
    assertThat(holdups.lasting()).hasSize(1);

    tasks.succeeded(new Task(1, 7, null, TaskKind.FAN_OUT, "{}"));
    assertThat(holdups.lasting()).isEmpty();
  }
}
