package io.searchsync.status;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class SharedRoundsTest {
  private final Queue<Runnable> threads = new ArrayDeque<>();
  private final List<CompletableFuture<Integer>> calls = new ArrayList<>();
  private final SharedRounds<String, Integer> rounds =
      new SharedRounds<>((key, waiting) -> round(), threads::add);
  private int begun;

  @Test
  void aCallIsNeverAnsweredByARoundThatBeganBeforeIt() {
    call();
    call();
    assertThat(threads).hasSize(1);
    threads.remove().run();

    assertThat(calls).map(CompletableFuture::join).containsExactly(1, 1, 2);
    assertThat(threads).isEmpty();
  }

  @Test
  void aCallThatHasTimedOutCostsNoRound() {
    assertThatThrownBy(rounds.join("goods", Duration.ZERO, IllegalStateException::new)::join)
        .hasRootCauseMessage("the servers to answer");
    threads.remove().run();

    assertThat(begun).isZero();
  }

  private int round() {
    if (++begun == 1) {
      call();
    }
    return begun;
  }

  private void call() {
    calls.add(rounds.join("goods", Duration.ofHours(1), IllegalStateException::new));
  }
}
