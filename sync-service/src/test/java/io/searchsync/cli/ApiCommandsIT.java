package io.searchsync.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.base.Json;
import io.searchsync.ops.process.Command;
import io.searchsync.scenario.Scenario;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The commands that call the service, as an operator would use them. */
class ApiCommandsIT {
  @AutoClose private final Scenario shop = new Scenario();
  private final String index = shop.index;
  @TempDir Path folder;
  private Cli cli;

  /** The token lies in the data folder, and no MySQL password is at hand. */
  @BeforeEach
  void configure() throws IOException {
    Files.createDirectories(folder.resolve("indices"));
    Files.writeString(
        Files.createDirectories(folder.resolve("data")).resolve("admin-token"),
        shop.service.token() + "\n");
    cli =
        new Cli(
            Files.writeString(
                folder.resolve("searchsync.yml"),
                "searchsync.mysql.password: ${NOT_SET}\nserver.port: "
                    + URI.create(shop.service.url()).getPort()));
    shop.sql(
        """
        CREATE TABLE $goods (id VARCHAR(20) PRIMARY KEY, title VARCHAR(50), size VARCHAR(20));
        INSERT INTO $goods VALUES ('1', '降噪耳机', '1'), ('2', 'lamp', '2'), ('@a/b &c+', 'cup', '3')""");
  }

  @Test
  void definitionIsPlannedAppliedSwitchedRolledBackAndRemoved() throws IOException {
    define("fields: [titel]");
    assertThat(cli.exits(1, "apply")).contains(index + ".yml:2: ", "Did you mean 'title'?");
    define("fields: [title]");
    assertThat(cli.exits(0, "plan")).contains("a new index, about 3 documents");
    assertThat(cli.exits(0, "apply", index)).contains("now serves generation");
    shop.assertEquals("SELECT id, JSON_OBJECT('title', title) AS doc FROM $goods");
    assertThat(cli.exits(0, "apply")).contains("nothing to change");

    Path file = define("fields: [title, size]");
    assertThat(cli.exits(0, "apply", file.toString(), "--switch", "manual"))
        .contains("+ fields.size", "searchsync switch " + index);
    assertThat(shop.search.sources(index).get("1").has("size")).isFalse();
    assertThat(cli.exits(0, "status", index)).contains("serving", "ready");
    cli.exits(0, "switch", index);
    assertThat(shop.search.sources(index).get("1").has("size")).isTrue();
    assertThat(cli.json(0, "rollback", index, "--json").path("state").asString())
        .isEqualTo("succeeded");
    assertThat(shop.search.sources(index).get("1").has("size")).isFalse();

    assertThat(cli.exits(0, "pause", index)).contains("is paused");
    shop.sql("DELETE FROM $goods WHERE id = '2'");
    assertThat(cli.exits(1, "wait", index, "--timeout", "1s")).contains("still waiting for");
    String job = cli.json(0, "reindex", index, "--no-wait", "--json").path("id").asString();
    assertThat(cli.exits(1, "reindex", index)).contains(job);
    assertThat(cli.json(0, "jobs", "rate", job, "500", "--json").path("rate").asInt())
        .isEqualTo(500);
    assertThat(cli.exits(0, "jobs", "--index", index, "--state", "running"))
        .contains("reindex", "500");
    assertThat(cli.exits(0, "jobs", "cancel", job)).contains("was cancelled");
    cli.exits(1, "jobs", "show", job);
    cli.exits(0, "resume", index);
    assertThat(cli.exits(0, "wait", index, "--timeout", "2m")).contains("2 documents");

    Command.Result status = Cli.checked(shop.service.cli("status", index, "--json"), 0);
    assertThat(Json.object(status.output()).path("documents").asInt()).isEqualTo(2);
    assertThat(
            new Cli(cli.config(), Map.of("SEARCHSYNC_ADMIN_TOKEN", "hunter2")).exits(1, "status"))
        .contains("refused the token")
        .doesNotContain("hunter2");

    cli.exits(0, "remove", index, "--yes");
    assertThat(shop.search.exists(index)).isFalse();
    assertThat(cli.exits(1, "status", index)).contains(index);
  }

  @Test
  void aFolderIsPlannedForItsExitCodeAndAppliedInPlace() throws IOException {
    shop.allowRepairs().define("{table: $goods, fields: [title]}");
    String drafts = define("fields: [title]").getParent().toString();
    cli.exits(0, "plan", drafts, "--exit-code");
    define("fields: [title, size]");
    assertThat(cli.exits(1, "plan", drafts, "--exit-code"))
        .contains("With --in-place it needs none");
    assertThat(cli.exits(0, "apply", index, "--in-place"))
        .contains("a change in place", "3 repaired");
    shop.assertEquals("SELECT id, JSON_OBJECT('title', title, 'size', size) AS doc FROM $goods");
    define("routing: size\nfields: [title, size]");
    assertThat(cli.exits(1, "apply", index, "--in-place"))
        .contains(index + ".yml: this cannot be applied in place", "without --in-place");
  }

  @Test
  void whatDeletesOrOverrulesNeedsItsFlag() throws IOException {
    shop.search.put("/" + index + "/_doc/theirs", "{}");
    define("fields: [title]\nchecks: [{query: {match_all: {}}, min-hits: 4}]");
    assertThat(cli.exits(1, "apply")).contains("--take-over");
    assertThat(cli.exits(1, "apply", "--take-over")).contains("Check 1", "--force");
    assertThat(shop.search.ids(index)).containsExactly("theirs");
    cli.exits(0, "switch", index, "--force");
    shop.assertEquals("SELECT id, JSON_OBJECT('title', title) AS doc FROM $goods");

    JsonNode held = cli.json(1, "reindex", index, "--rate", "900", "--json");
    assertThat(held.path("rate").asInt()).isEqualTo(900);
    String generation = held.path("generation").asString();
    assertThat(cli.exits(0, "remove", index, "--generation", generation, "--yes"))
        .contains("Removed generation " + generation);
    assertThat(shop.status().path("generations").findValuesAsString("state"))
        .contains("serving")
        .doesNotContain("ready");
  }

  @Test
  void driftIsFoundExplainedAndRepaired() {
    shop.define("{table: $goods, fields: [title]}");
    shop.sync();
    cli.exits(0, "reconcile", index, "--no-repair");
    shop.unlogged("UPDATE $goods SET title = CONCAT(title, '!')");

    assertThat(cli.exits(1, "reconcile", index, "--no-repair"))
        .contains("3 stale", "0 repaired", "@a/b &c+");
    assertThat(cli.exits(1, "explain", index, "@a/b &c+"))
        .contains("drifted: ", "\"cup!\"", "\"cup\"");
    cli.exits(0, "resync", index, "@a/b &c+");
    assertThat(cli.exits(0, "explain", index, "@a/b &c+")).startsWith("equal");
    cli.exits(0, "resync", index, "--where", "title LIKE '%降噪%'");
    Command.Result repair = Cli.checked(cli.run(true, "reconcile", index), 0);

    assertThat(repair.out()).contains("1 stale", "1 repaired");
    assertThat(repair.err()).startsWith("reconcile").endsWith("\r\033[K");
    shop.assertEqualsAfterRepair("SELECT id, JSON_OBJECT('title', title) AS doc FROM $goods");
  }

  @Test
  void deadLettersAreListedReplayedAndDiscardedAndStayText() {
    shop.define("{table: $goods, fields: {size: {mapping: {type: integer}}}}");
    String id = "\033[2J\u009b\nx";
    shop.sql(
        "INSERT INTO $goods VALUES (?, '', 'large'), ('8', '', ?), ('9', '', 'small')",
        id,
        "\033[31m");
    shop.sync();

    assertThat(cli.exits(0, "dead-letters", "--index", index))
        .hasLineCount(4)
        .contains("\\u001b[2J\\u009b\\nx")
        .doesNotContain("\033", "\u009b");
    assertThat(cli.exits(0, "dead-letters", "--index", index, "--json"))
        .doesNotContain("\033", "\u009b");
    assertThat(cli.json(0, "dead-letters", "--index", index, "--json").findValuesAsString("id"))
        .containsExactlyInAnyOrder(id, "8", "9");
    assertThat(cli.exits(0, "dead-letters", "--index", index, "--limit", "2"))
        .contains("There are more");
    assertThat(
            cli.json(0, "dead-letters", "causes", "--index", index, "--json")
                .path(0)
                .path("count")
                .asInt())
        .isEqualTo(3);

    shop.unlogged("UPDATE $goods SET size = '4' WHERE id = '9'");
    assertThat(cli.exits(1, "dead-letters", "replay", "--index", index)).contains("2 remaining");
    assertThat(shop.search.document(index, "9")).isPresent();
    assertThat(cli.exits(0, "dead-letters", "discard", "--index", index, "--id", "8"))
        .contains("Discarded 1.");
    assertThat(shop.status().path("deadLetters").asInt()).isEqualTo(1);
  }

  private Path define(String fields) throws IOException {
    return Files.writeString(
        folder.resolve("indices/" + index + ".yml"), shop.expand("table: $goods\n" + fields));
  }
}
