package io.searchsync.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.searchsync.base.Escapes;
import io.searchsync.base.Json;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;
import tools.jackson.databind.JsonNode;

/** Results go to standard output, all else to standard error. No text can steer the terminal. */
final class Terminal {
  private static final int WIDEST_PADDING = 40;

  final PrintWriter out;
  final PrintWriter err;
  final boolean interactive;
  private boolean progressShown;

  Terminal(Writer out, Writer err, boolean interactive) {
    this.out = new PrintWriter(out, true);
    this.err = new PrintWriter(err, true);
    this.interactive = interactive;
  }

  @SuppressWarnings("SystemConsoleNull") // Java 17 has no Console.isTerminal.
  static Terminal ofProcess() {
    return new Terminal(
        new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8),
        new OutputStreamWriter(new FileOutputStream(FileDescriptor.err), UTF_8),
        System.console() != null);
  }

  void print(String text) {
    write(out, text);
  }

  void note(String text) {
    write(err, text);
  }

  void json(JsonNode value) {
    var printer =
        new DefaultPrettyPrinter(
            Separators.createDefaultInstance()
                .withObjectNameValueSpacing(Separators.Spacing.AFTER)
                .withObjectEmptySeparator("")
                .withArrayEmptySeparator(""));
    var indenter = new DefaultIndenter("  ", "\n");
    print(
        Json.MAPPER
            .writer()
            .with(printer.withObjectIndenter(indenter).withArrayIndenter(indenter))
            .writeValueAsString(value));
  }

  void table(List<String> header, Stream<List<String>> body) {
    List<List<String>> rows =
        Stream.concat(Stream.of(header), body)
            .map(row -> row.stream().map(Escapes::line).toList())
            .toList();
    int[] widths = new int[header.size()];
    for (List<String> row : rows) {
      Arrays.setAll(
          widths, i -> Math.max(widths[i], Math.min(WIDEST_PADDING, row.get(i).length())));
    }
    for (List<String> row : rows) {
      print(
          IntStream.range(0, widths.length)
              .mapToObj(i -> ("%-" + widths[i] + "s").formatted(row.get(i)))
              .collect(joining("  "))
              .stripTrailing());
    }
  }

  /** Draws a line that the next output replaces. */
  void redraw(String line) {
    eraseProgress();
    err.print(Escapes.line(line));
    err.flush();
    progressShown = true;
  }

  private void write(PrintWriter to, String text) {
    eraseProgress();
    to.println(Escapes.lines(text));
  }

  private void eraseProgress() {
    if (progressShown) {
      err.print("\r\033[K");
      err.flush();
      progressShown = false;
    }
  }
}
