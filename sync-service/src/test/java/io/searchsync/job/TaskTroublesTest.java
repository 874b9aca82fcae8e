package io.searchsync.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.process.Await;
import io.searchsync.runtime.Troubles;
import java.util.List;
import org.junit.jupiter.api.Test;

class TaskTroublesTest {
  @Test
  void aTroubleEndsWhenOtherInstancesHaveMendedAllItsTasks() {
    var troubles = new Troubles();
    var tasks = new TaskTroubles(troubles);
    tasks.failed(new Task(1, 7, null, "fan-out", "{}"), new IllegalStateException("hung up"));
    tasks.failed(new Task(2, 7, null, "fan-out", "{}"), new IllegalStateException("hung up"));
    Await.until("the trouble to last", () -> !troubles.lasting().isEmpty());

    tasks.forgetMended(ids -> List.of(2L));
    assertThat(troubles.lasting()).hasSize(1);

    tasks.forgetMended(ids -> List.of());
    assertThat(troubles.lasting()).isEmpty();
  }

  @Test
  void anotherTasksSuccessDoesNotHideOneThatKeepsFailing() {
    var troubles = new Troubles();
    var tasks = new TaskTroubles(troubles);
    tasks.failed(new Task(1, 7, null, "fan-out", "{}"), new IllegalStateException("locked"));
    Await.until("the trouble to last", () -> !troubles.lasting().isEmpty());

    tasks.succeeded(new Task(2, 7, null, "fan-out", "{}"));
    assertThat(troubles.lasting()).hasSize(1);

    tasks.succeeded(new Task(1, 7, null, "fan-out", "{}"));
    assertThat(troubles.lasting()).isEmpty();
  }
}
