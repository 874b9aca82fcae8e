package io.searchsync.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.searchsync.base.Json;
import io.searchsync.schema.key.DocumentId;
import io.searchsync.schema.key.Placement;
import io.searchsync.search.SearchException;
import java.util.List;
import org.junit.jupiter.api.Test;

class RedoTest {
  private static final Stale A = Stale.of(new DocumentId("a"));
  private static final Stale B = Stale.of(new DocumentId("b"));
  private static final Stale LATE = new Stale(new DocumentId("late"), Placement.BY_ID);
  private final SearchException queueFull = outage(429, "es_rejected_execution_exception");

  private final Redo redo = new Redo(List.of(), List.of(A, B));

  private static SearchException outage(int status, String type) {
    return new SearchException(status, Json.object().put("type", type));
  }

  private void turnAway(Stale stale, SearchException why) {
    redo.again(stale);
    redo.turnedAway(why);
  }

  @Test
  void whatARoundCouldNotSettleFollowsTheRestOfThatRound() {
    turnAway(A, queueFull);
    assertThat(redo.advance(1)).isZero();
    assertThat(redo.pending()).containsExactly(B);
    assertThat(redo.unsettled()).containsExactly(A.id());

    assertThat(redo.advance(1)).isPositive();
    assertThat(redo.pending()).containsExactly(A);
    assertThat(redo.advance(1)).isZero();
    assertThat(redo.pending()).isEmpty();
  }

  @Test
  void aFullQueueGetsFiveRoundsThatSettleNothing() {
    turnAway(A, queueFull);
    redo.advance(2);
    for (int round = 1; round < 5; round++) {
      turnAway(A, queueFull);
      redo.advance(1);
    }
    turnAway(A, queueFull);
    assertThatThrownBy(() -> redo.advance(1)).isSameAs(queueFull);
  }

  @Test
  void anOutageThatLastsHoldsNoThread() {
    for (SearchException why :
        List.of(
            outage(429, "cluster_block_exception"), outage(503, "unavailable_shards_exception"))) {
      var fresh = new Redo(List.of(), List.of(A, B));
      fresh.again(A);
      fresh.turnedAway(why);
      assertThatThrownBy(() -> fresh.advance(2)).isSameAs(why);
    }
  }

  @Test
  void aLateWriteIsUndoneAtOnceOrFirstByTheNextCall() {
    redo.undo(LATE);
    assertThat(redo.advance(2)).isZero();
    assertThat(redo.pending()).containsExactly(LATE);

    var next = new Redo(List.copyOf(redo.undone), List.of(A));
    assertThat(next.pending()).containsExactly(LATE, A);
    assertThat(next.undone).as("should that call fail too").containsExactly(LATE);
  }
}
