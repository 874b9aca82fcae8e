package io.searchsync.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.driver.RestClient;
import io.searchsync.ops.process.Command;
import io.searchsync.scenario.PrivateService;
import io.searchsync.scenario.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Values against their mappings, through the commands and the service, with MySQL in Shanghai. */
class ValuesIT {
  @AutoClose private final Scenario shop = PrivateService.scenario();
  @TempDir Path folder;

  @Test
  void searchesFindLoadedAndChangedValuesAsMySqlShowsThem() {
    shop.sql(
        """
        CREATE TABLE $tags (id INT PRIMARY KEY, name VARCHAR(9));
        CREATE TABLE $goods (id INT PRIMARY KEY, title BLOB, zip INT(5) ZEROFILL, extra TEXT, tag_ids VARCHAR(9),
          created DATETIME, updated TIMESTAMP NULL);
        INSERT INTO $tags VALUES (1, 'new');
        INSERT INTO $goods VALUES (1, 'green tea', 1067, '{"colour": "green"}', '1,3', '2031-04-05 01:00:00', NULL),
          (2, 'cup', 1, '', '1', '2031-04-01 01:00:00', NULL)""");
    shop.define(
        """
        table: $goods
        fields:
          title: {mapping: {type: text}}
          zip: {mapping: {type: keyword}}
          extra: {mapping: {type: object, properties: {colour: {type: keyword}}}}
          created: {mapping: {type: date, format: "yyyy-MM-dd HH:mm:ss"}, time-zone: Asia/Shanghai}
          changed: {sql: "COALESCE(updated, created)"}
          tags: {many: $tags, join: {tag_ids: id}, value: name}
        """);
    shop.sql("UPDATE $goods SET updated = '2031-04-06 02:00:00' WHERE id = 1");
    shop.sql("UPDATE $tags SET name = 'sale'");
    shop.sql("INSERT INTO $goods (id, title) VALUES (3, X'FFD8')");
    shop.sync();

    assertThat(
            List.of(
                "title:tea",
                "zip:01067",
                "extra.colour:green",
                "created:\"2031-04-05 01:00:00\"",
                "changed:\"2031-04-06T02:00:00+08:00\""))
        .allSatisfy(query -> assertThat(find(query)).as(query).containsExactly("1"));
    assertThat(find("tags:sale")).containsExactly("2");
    assertThat(shop.search.ids(shop.index)).containsExactly("1", "2");
    assertThat(shop.deadLetters().toString()).contains("title", "not UTF-8");
  }

  @Test
  void initMapsBytesThatAreTextAndLeavesOutKeysToAccounts() throws IOException {
    shop.sql(
        """
        CREATE TABLE $page (id INT PRIMARY KEY, title VARBINARY(255), body MEDIUMBLOB, photo BLOB, digest BINARY(2),
          user_activation_key VARCHAR(60), meta_key VARCHAR(9));
        INSERT INTO $page VALUES (1, 'Green_tea', CONCAT('A ', REPEAT('茶', 2000)), X'FFD8', X'0102', 'hunter2', 'k')""");
    var cli = new Cli(shop.service.configFile());
    Path file = shop.service.folder().resolve("indices/" + shop.index + ".yml");

    cli.exits(0, "init", shop.expand("$page"), "--index", shop.index);
    String yaml = Files.readString(Files.move(file, folder.resolve(file.getFileName())));
    shop.define(yaml);

    assertThat(find("title.keyword:Green_tea AND body:茶 AND meta_key:k")).containsExactly("1");
    assertThat(shop.search.sources(shop.index).get("1").toString())
        .contains("\"digest\":\"AQI=\"")
        .doesNotContain("photo", "hunter2");
  }

  @Test
  void checkAndPreviewSayWhatDoesNotFit() throws IOException {
    shop.sql(
        """
        CREATE TABLE $goods (id INT PRIMARY KEY, title VARBINARY(9), tag_ids VARCHAR(9), sold BIGINT, at INT, extra TEXT);
        INSERT INTO $goods VALUES (1, 'tea', '1,3', 1700000000, 1700000000, 'a:1:{}')""");

    assertThat(
            run(
                    "{title: , sold: {mapping: {type: date}}, tags: {many: $goods, join: {tag_ids: id}, value: id}}",
                    "check")
                .output())
        .contains("no whole number", "title holds text", "sold seems to count seconds");
    assertThat(Cli.checked(run("{at: {mapping: {type: date}}}", "check"), 1).output())
        .contains(".yml:2", "format: epoch_second");
    assertThat(Cli.checked(run("{extra: {mapping: {type: object}}}", "preview", "1"), 1).output())
        .contains("dead letter", "is not JSON");
  }

  private Command.Result run(String fields, String command, String... more) throws IOException {
    Path file = folder.resolve(shop.index + ".yml");
    Files.writeString(file, shop.expand("table: $goods\nfields: " + fields));
    return new Cli(shop.service.configFile())
        .run(
            Stream.concat(Stream.of(command, file.toString()), Stream.of(more))
                .toArray(String[]::new));
  }

  private List<String> find(String query) {
    shop.search.refresh(shop.index);
    return shop.search
        .get("/" + shop.index + "/_search?_source=false&q=" + RestClient.encode(query))
        .findValuesAsString("_id");
  }
}
