package io.searchsync.job;

import io.searchsync.control.Task;
import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.process.Await;
import io.searchsync.base.Holdups;
import java.util.List;
import org.junit.jupiter.api.Test;

class TaskHoldupsTest {
  @Test
  void aHoldupEndsWhenOtherInstancesHaveMendedAllItsTasks() {
    var holdups = new Holdups();
    var tasks = new TaskHoldups(holdups);
    tasks.failed(new Task(1, 7, null, "fan-out", "{}"), new IllegalStateException("hung up"));
    tasks.failed(new Task(2, 7, null, "fan-out", "{}"), new IllegalStateException("hung up"));
    Await.until("the holdup to last", () -> !holdups.lasting().isEmpty());

    tasks.forgetMended(ids -> List.of(2L));
    assertThat(holdups.lasting()).hasSize(1);

    tasks.forgetMended(ids -> List.of());
    assertThat(holdups.lasting()).isEmpty();
  }

  @Test
  void anotherTasksSuccessDoesNotHideOneThatKeepsFailing() {
    var holdups = new Holdups();
    var tasks = new TaskHoldups(holdups);
    tasks.failed(new Task(1, 7, null, "fan-out", "{}"), new IllegalStateException("locked"));
    Await.until("the holdup to last", () -> !holdups.lasting().isEmpty());

    tasks.succeeded(new Task(2, 7, null, "fan-out", "{}"));
    assertThat(holdups.lasting()).hasSize(1);

    tasks.succeeded(new Task(1, 7, null, "fan-out", "{}"));
    assertThat(holdups.lasting()).isEmpty();
  }
}
