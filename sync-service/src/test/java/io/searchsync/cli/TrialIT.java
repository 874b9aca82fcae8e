package io.searchsync.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.driver.Checkout;
import io.searchsync.ops.driver.HeldBulk;
import io.searchsync.ops.driver.SearchProxy;
import io.searchsync.ops.process.Child;
import io.searchsync.ops.process.Scratch;
import io.searchsync.ops.servers.SharedServers;
import io.searchsync.ops.servers.Tuning;
import io.searchsync.scenario.Scenario;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** check, plan and apply try a definition on the real servers. */
class TrialIT {
  @AutoClose private final Scenario shop = new Scenario();
  private final String index = shop.index;
  private final Cli cli = new Cli(shop.service.configFile());
  @TempDir Path folder;

  @BeforeEach
  void createTable() {
    shop.sql("CREATE TABLE $goods (id INT PRIMARY KEY, title VARCHAR(50), size VARCHAR(20))");
  }

  @AfterEach
  void nothingIsLeftBehind() {
    shop.search.call("DELETE", "/_index_template/" + index, null);
    shop.search.call("DELETE", "/_ingest/pipeline/" + index, null);
    assertThat(scratchIndices()).isEmpty();
  }

  @Test
  void faultsOfTheDefinitionAreRefusedThoughTheTableIsEmpty() {
    String faulty =
        define(
            """
            settings: {default_pipeline: %s}
            fields:
              title: {mapping: {type: text, copy_to: everything}}
            checks:
              - query: {mach: {title: lamp}}
              - query: {bool: {must: [{match: {titel: lamp}}]}}
            """
                .formatted(index));
    for (String command : List.of("check", "plan", "apply")) {
      String refusal = cli.exits(1, command, faulty);
      assertLine(refusal, ".yml:2: ", "pipeline '" + index + "' does not exist", "PUT /_ingest");
      assertLine(refusal, ".yml:4: ", "copy_to", "'everything'", "Declare it");
      assertLine(refusal, ".yml:6: ", "check 1", "unknown query [mach]", "Correct its `query`");
      assertLine(refusal, ".yml:7: ", "check 2", "Did you mean 'title'?");
    }
    assertThat(shop.admin().call("GET", shop.path(""), null).status()).isEqualTo(404);

    // The cures, as they were printed.
    String declaration =
        cli.exits(1, "plan", faulty).replaceFirst("(?s).*Declare it with `([^`]*)`.*", "$1");
    shop.search.put("/_ingest/pipeline/" + index, "{\"processors\": []}");
    insert(3, 0);
    cli.exits(
        0,
        "apply",
        define(
            """
            settings: {default_pipeline: %s}
            fields:
              title: {mapping: {type: text, copy_to: everything}}
            %s
            checks: [{query: {match: {everything: item}}, min-hits: 3}]
            """
                .formatted(index, declaration)));
    assertThat(shop.search.count(index)).isEqualTo(3);
  }

  @Test
  void aTemplatesFaultsAreFoundToo() {
    template("{\"settings\": {\"final_pipeline\": \"%s\"}}".formatted(index));
    assertLine(
        cli.exits(1, "check", define("fields: [title]")), "does not exist", "index template");
  }

  @Test
  void mostRowsMustFitAndAFewNeedNot() {
    String numeric = define("fields:\n  title:\n  size: {mapping: {type: integer}}");
    insert(1000, 900);
    for (String command : List.of("check", "plan", "apply")) {
      assertLine(
          cli.exits(1, command, numeric), ".yml:4: ", "such as id 1", "'large'", "most rows");
    }

    // The oldest rows are the bad ones, and are all that a look at the table's start would see.
    shop.sql("UPDATE $goods SET size = '1' WHERE id > 60");
    assertLine(cli.exits(0, "check", numeric), "advice", ".yml:4: ", "become dead letters");
    assertThat(cli.exits(0, "apply", numeric)).contains("Warning: ", "It has 60 dead letters");
    assertThat(shop.search.count(index)).isEqualTo(940);
    assertThat(cli.exits(0, "apply", numeric)).contains("nothing to change", "60 dead letters");
    assertThat(cli.exits(0, "wait", index)).contains("940 documents, 60 dead letters");
    assertThat(cli.exits(0, "reconcile", index)).contains("0 missing", "60 dead-lettered");

    assertLine(
        cli.exits(0, "plan", define("where: title = 'itme'\nfields: [title]")),
        ".yml:2: ",
        "none of the rows");
  }

  @Test
  void plansAtOnceTakeTurns() {
    insert(3, 0);
    List<CompletableFuture<Integer>> plans =
        Stream.of("title", "size", "id", "title, size")
            .map(fields -> shop.expand("{table: $goods, fields: [" + fields + "]}"))
            .map(
                yaml ->
                    CompletableFuture.supplyAsync(
                        () -> shop.admin().sendDefinition(index, "?dryRun=true", yaml).status(),
                        task -> new Thread(task).start()))
            .toList();
    assertThat(plans.stream().map(CompletableFuture::join)).containsOnly(200);
  }

  @Test
  void noSearchFindsTheScratchIndexAndNoKillLeavesItForGood() {
    insert(3, 0);
    // The alias has its write index already, as it has once a generation serves.
    template("{\"aliases\": {\"%s_all\": {\"is_write_index\": true}}}".formatted(index));
    shop.search.put("/" + index + "-theirs", "{}");
    String file = define("fields: [title]");
    try (var proxy = new SearchProxy(SharedServers.search())) {
      HeldBulk held = proxy.holdNextDocument(request -> request.contains("item 3"));
      Child check = launchCheck(file, proxy);
      held.awaitArrival();
      assertThat(scratchIndices()).hasSize(1);
      assertThat(shop.search.indicesBehind(index + "_all")).containsExactly(index + "-theirs");
      assertThat(shop.search.count(index + "*")).isZero();
      check.terminate();
      held.release(); // A write that comes late creates no index.
      assertThat(scratchIndices()).isEmpty();

      held = proxy.holdNextDocument(request -> request.contains("item 3"));
      check = launchCheck(file, proxy);
      held.awaitArrival();
      check.kill();
      assertThat(scratchIndices()).hasSize(1);
      cli.exits(0, "check", file);
    } finally {
      shop.search.delete("/" + index + "-theirs");
    }
  }

  private Child launchCheck(String file, SearchProxy proxy) {
    var words = new ArrayList<>(List.of(Child.java()));
    words.addAll(Tuning.LIGHT_JVM);
    words.addAll(List.of("-jar", Checkout.serviceJar().toString(), "check", file));
    words.addAll(List.of("--config", cli.config().toString()));
    return new Child(
        words, Map.of("SEARCHSYNC_ELASTICSEARCH_URL", proxy.url()), folder.resolve("check.log"));
  }

  private List<String> scratchIndices() {
    return List.copyOf(
        shop.search.get("/" + index + "-searchsync*?expand_wildcards=all").propertyNames());
  }

  private void template(String template) {
    shop.search.put(
        "/_index_template/" + index,
        "{\"index_patterns\": [\"%s-*\"], \"template\": %s}".formatted(index, template));
  }

  /** The first rows have a size that is no number. */
  private void insert(int rows, int bad) {
    shop.sql(
        IntStream.rangeClosed(1, rows)
            .mapToObj(id -> "(%d, 'item %d', '%s')".formatted(id, id, id <= bad ? "large" : "1"))
            .collect(Collectors.joining(", ", "INSERT INTO $goods VALUES ", "")));
  }

  private String define(String rest) {
    return Scratch.write(folder.resolve(index + ".yml"), shop.expand("table: $goods\n" + rest))
        .toString();
  }

  private static void assertLine(String output, String... parts) {
    assertThat(output.lines())
        .as(output)
        .anyMatch(line -> Stream.of(parts).allMatch(line::contains), List.of(parts).toString());
  }
}
