package io.searchsync.cli;

import java.time.Duration;
import java.util.Locale;
import tools.jackson.databind.JsonNode;

/** A bar on a terminal. Elsewhere, as in a CI log, a line for each step and one now and then. */
public final class Progress {
  private static final int BAR = 20;
  private static final Duration REMINDER = Duration.ofSeconds(10);

  private final Terminal terminal;
  private final boolean silent;
  private String step = "";
  private long printedAt;

  Progress(Terminal terminal, boolean silent) {
    this.terminal = terminal;
    this.silent = silent;
  }

  void show(JsonNode job) {
    String label =
        "%s %s".formatted(job.path("kind").asString(), job.path("step").asString("")).strip();
    long done = job.path("done").asLong();
    long total = Math.max(done, job.path("total").asLong()); // The total is an estimate.
    int filled = total == 0 ? 0 : (int) (BAR * done / total);
    String line =
        total == 0
            ? label
            : String.format(
                Locale.ROOT,
                "%s [%s%s] %3d%% %,d/%,d",
                label,
                "#".repeat(filled),
                "-".repeat(BAR - filled),
                100 * done / total,
                done,
                total);
    if (terminal.interactive && !silent) {
      terminal.redraw(line);
    } else {
      say(label, line);
    }
  }

  void heldUp(String reason) {
    say(reason, "Waiting: " + reason);
  }

  private void say(String newStep, String line) {
    if (!silent && (!newStep.equals(step) || System.nanoTime() - printedAt > REMINDER.toNanos())) {
      terminal.note(line);
      step = newStep;
      printedAt = System.nanoTime();
    }
  }
}
