package io.searchsync.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.driver.Checkout;
import io.searchsync.ops.process.Command;
import io.searchsync.ops.process.Loopback;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class UsageTest {
  @TempDir Path folder;

  private Cli cli() {
    return new Cli(folder.resolve("searchsync.yml"));
  }

  private static CommandLine commandLine() {
    return new Main(Map.of(), new Terminal(new StringWriter(), new StringWriter(), false))
        .commandLine("");
  }

  @Test
  void everyCommandHasExamplesCompletionAndDocs() throws IOException {
    String script = cli().exits(0, "completion");
    String page = Files.readString(Checkout.resolve("docs/commands.md"));
    commandLine()
        .getSubcommands()
        .forEach(
            (name, command) -> {
              assertThat(cli().exits(0, name, "--help"))
                  .contains("Examples:", "searchsync " + name, "--config");
              assertThat(script).contains("_picocli_searchsync_" + name.replace("-", ""));
              assertThat(page).contains("`" + name);
              command
                  .getCommandSpec()
                  .options()
                  .forEach(option -> assertThat(page).contains(option.longestName()));
            });
  }

  @Test
  void bashCompletesCommandsAndOptions() throws IOException {
    Files.writeString(folder.resolve("completion"), cli().exits(0, "completion"));
    assertThat(complete("reco")).isEqualTo("reconcile");
    assertThat(complete("reconcile --no-r")).isEqualTo("--no-repair");
  }

  private String complete(String typed) {
    String script =
        """
        . "$1"; COMP_LINE="searchsync $2"; COMP_WORDS=($COMP_LINE); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _complete_searchsync; printf %s "${COMPREPLY[*]}"
        """;
    return Command.of("bash", "-c", script, "bash", folder.resolve("completion").toString(), typed)
        .check();
  }

  @Test
  void docsNameOnlyCommandsAndOptionsThatExist() throws IOException {
    Pattern call =
        Pattern.compile(
            "(?m)(?:`searchsync |^searchsync (?=[a-z-]+(?: [^.]*)?$))([a-z-]+)([^`#|\n]*)");
    Pattern fenced = Pattern.compile("(?s)```.*?```|`[^`\n]+`");
    Map<String, CommandLine> commands = commandLine().getSubcommands();
    try (Stream<Path> pages = Files.list(Checkout.resolve("docs"))) {
      for (Path page : pages.filter(file -> file.toString().endsWith(".md")).toList()) {
        fenced
            .matcher(Files.readString(page))
            .results()
            .flatMap(code -> call.matcher(code.group()).results())
            .filter(found -> !found.group(1).startsWith("-"))
            .forEach(
                found -> {
                  assertThat(commands.keySet())
                      .as("%s: %s", page, found.group())
                      .contains(found.group(1));
                  Pattern.compile("(?<= )--[a-z-]+")
                      .matcher(found.group(2))
                      .results()
                      .forEach(
                          option ->
                              assertThat(
                                      commands
                                          .get(found.group(1))
                                          .getCommandSpec()
                                          .optionsMap()
                                          .keySet())
                                  .as("%s: %s", page, found.group())
                                  .contains(option.group()));
                });
      }
    }
  }

  @Test
  void wrongCallsExitTwoBeforeAnythingIsSent() {
    Cli cli =
        new Cli(
            folder.resolve("none.yml"),
            Map.of("SEARCHSYNC_URL", "http://127.0.0.1:" + Loopback.freePort()));
    assertThat(cli.exits(2, "reconcil", "goods")).contains("reconcile");
    assertThat(cli.exits(2, "preview", "goods")).contains("ID");
    assertThat(cli.exits(2, "resync", "goods")).contains("either ids or --where");
    assertThat(cli.exits(2, "resync", "goods", "1", "--where", "TRUE"))
        .contains("either ids or --where");
    assertThat(cli.exits(2, "remove", "goods")).contains("--yes");
    assertThat(cli.exits(2, "dead-letters", "discard")).contains("--all");
    assertThat(cli.exits(2, "jobs", "rate", "1")).contains("jobs rate JOB RATE");
    assertThat(cli.exits(2, "wait", "--timeout", "2h")).contains("up to 1h");
    assertThat(cli.exits(2, "explain", "goods", "\uFFFD")).contains("LC_ALL");
    assertThat(cli.exits(2, "init", "goods", "mysql://u:hunter2@127.0.0.1/shop"))
        .doesNotContain("hunter2");
  }

  @Test
  void anOfflineCheckNeedsNoConfigAndNoServer() throws IOException {
    Path drafts = Files.createDirectories(folder.resolve("drafts"));
    assertThat(cli().exits(1, "check", "--offline", drafts.toString()))
        .contains("holds no definition");
    Files.writeString(drafts.resolve("goods.yml"), "{table: goods, fields: [title]}");
    assertThat(cli().exits(0, "check", "--offline", drafts.toString())).contains("Index goods");
    Files.writeString(drafts.resolve("brands.yml"), "table: brands\nfields: {a: {colum: b}}");
    assertThat(cli().exits(1, "check", "--offline", drafts.toString()))
        .contains("brands.yml:2", "Did you mean 'column'?");
  }

  @Test
  void missingConfigServiceAndTokenAreTold() {
    String url = "http://127.0.0.1:" + Loopback.freePort();
    assertThat(cli().exits(1, "check")).contains("There is no config file", "searchsync init");
    assertThat(cli().exits(1, "status", "--url", url)).contains("There is no token", "admin-token");
    Cli withToken = new Cli(cli().config(), Map.of("SEARCHSYNC_ADMIN_TOKEN", "hunter2"));
    assertThat(withToken.exits(1, "status")).contains("There is no config file");
    assertThat(withToken.exits(1, "status", "--url", url)).contains("does not answer at " + url);
    assertThat(withToken.exits(1, "wait", "--timeout", "300ms", "--url", url))
        .contains("Waiting: ");
    assertThat(
            new Cli(cli().config(), Map.of("SEARCHSYNC_ADMIN_TOKEN", "hunter2\nx"))
                .exits(1, "status", "--url", url))
        .contains("cannot be sent")
        .doesNotContain("hunter2");
  }
}
