package io.searchsync.base;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CureTest {
  @Test
  void eachInterfaceGetsItsOwnWords() {
    String message =
        "Use %s, or overrule it with %s. Or use %s."
            .formatted(Cure.SWITCH.of("goods.v2"), Cure.FORCE, Cure.CANCEL_JOB.of(7));

    assertThat(message)
        .isEqualTo(
            "Use POST /api/indices/goods.v2/switch, or overrule it with ?force=true. Or use DELETE /api/jobs/7.");
    assertThat(Cure.reword(message, Cure.Wording.COMMAND_LINE))
        .isEqualTo(
            "Use searchsync switch goods.v2, or overrule it with --force. Or use searchsync jobs cancel 7.");
    assertThat(Cure.reword(message, Cure.Wording.CONSOLE))
        .isEqualTo(
            "Use the button Switch, or overrule it with the button Switch anyway. Or use the button Cancel job.");
  }

  @ParameterizedTest
  @EnumSource
  void noPartOfACallIsLeftOver(Cure cure) {
    for (Cure.Wording wording : Cure.Wording.values()) {
      assertThat(Cure.reword(cure.of("7"), wording)).doesNotContain("/", "?", "%");
    }
  }
}
