package io.searchsync.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.base.Json;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ProgressTest {
  private final StringWriter err = new StringWriter();

  private void show(boolean interactive, boolean silent) {
    var terminal = new Terminal(new StringWriter(), err, interactive);
    var progress = new Progress(terminal, silent);
    progress.show(job("load", 1000, 4000));
    progress.show(job("load", 5000, 4000));
    progress.show(job("switch", 0, 0));
    terminal.print("done");
  }

  @Test
  void terminalGetsOneLineThatIsRedrawnAndErased() {
    show(true, false);
    assertThat(err.toString())
        .isEqualTo(
            "reindex load [#####---------------]  25% 1,000/4,000\r\033[K"
                + "reindex load [####################] 100% 5,000/5,000\r\033[Kreindex switch\r\033[K");
  }

  @Test
  void logGetsALineForEachStep() {
    show(false, false);
    assertThat(err.toString())
        .startsWith("reindex load [#####-")
        .endsWith("\nreindex switch\n")
        .doesNotContain("\r", "\033");
  }

  @Test
  void jsonGetsNone() {
    show(true, true);
    assertThat(err.toString()).isEmpty();
  }

  private static JsonNode job(String step, int done, int total) {
    return Json.object()
        .put("kind", "reindex")
        .put("step", step)
        .put("done", done)
        .put("total", total);
  }
}
