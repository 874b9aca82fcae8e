package io.searchsync.index;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.searchsync.control.Generation;
import io.searchsync.control.GenerationGone;
import java.util.HashMap;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IndexStatesTest {
  private static final List<Generation.State> STATES = List.of(Generation.State.values());

  /** States are given by their first letters, for generations 0, 1 and so on; x is RETIRED. */
  private static String after(String before, Consumer<IndexStates> transition) {
    var states = new HashMap<Long, Generation.State>();
    for (int i = 0; i < before.length(); i++) {
      states.put((long) i, STATES.get("brspx".indexOf(before.charAt(i))));
    }
    var stored = new StringBuilder(before);
    transition.accept(
        new IndexStates(
            states,
            (id, state, reason) -> {
              assertThat(reason != null || state != Generation.State.RETIRED)
                  .as("a retirement says why")
                  .isTrue();
              stored.setCharAt((int) id, "brspx".charAt(STATES.indexOf(state)));
            }));
    return stored.toString();
  }

  @ParameterizedTest
  @CsvSource({
    "b, 0, s",
    "sb, 1, ps",
    "psr, 2, xps",
    "ps, 0, sp",
    "psb, 0, spb",
    "ps, 1, ps",
    "pb, 1, xs"
  })
  void oneServesAndAtMostOneIsKeptForARollback(String before, long target, String expected) {
    assertThat(after(before, states -> states.serve(target))).isEqualTo(expected);
  }

  @Test
  void aRetiredOrForgottenGenerationNeverServes() {
    assertThatThrownBy(() -> after("sx", states -> states.serve(1)))
        .isInstanceOf(GenerationGone.class);
    assertThatThrownBy(() -> after("s", states -> states.serve(1)))
        .isInstanceOf(GenerationGone.class);
  }

  @Test
  void eachTransitionStartsOnlyFromItsOwnStates() {
    assertThat(ofEach((states, id) -> states.hold(id, null))).isEqualTo("rrspx");
    assertThat(ofEach((states, id) -> states.abandon(id, "it failed"))).isEqualTo("xrspx");
    assertThat(ofEach(IndexStates::discard)).isEqualTo("bxsxx");
    assertThat(ofEach(IndexStates::expire)).isEqualTo("brsxx");
    assertThat(ofEach((states, id) -> states.lose(id, Generation.State.SERVING, "deleted")))
        .isEqualTo("brxpx");
    assertThat(after("brspx", IndexStates::discardWaiting)).isEqualTo("bxspx");
    assertThat(after("brspx", IndexStates::supersede)).isEqualTo("xxspx");
    assertThat(after("brspx", IndexStates::remove)).isEqualTo("xxxxx");
  }

  private static String ofEach(BiConsumer<IndexStates, Long> transition) {
    return after(
        "brspx", states -> LongStream.range(0, 5).forEach(id -> transition.accept(states, id)));
  }
}
