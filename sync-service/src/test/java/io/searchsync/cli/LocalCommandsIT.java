package io.searchsync.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.base.Json;
import io.searchsync.config.ConfigFile;
import io.searchsync.ops.driver.SearchClient;
import io.searchsync.ops.driver.Service;
import io.searchsync.ops.process.Command;
import io.searchsync.ops.process.Loopback;
import io.searchsync.ops.samples.Numbers;
import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.MySqlVersion;
import io.searchsync.ops.servers.Names;
import io.searchsync.ops.servers.ReadOnlyMode;
import io.searchsync.ops.servers.SharedServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** init, check and preview, with an account that has only the documented grants. */
class LocalCommandsIT {
  @AutoClose private final Database shop = SharedServers.mysql().createDatabase().unmirrored();
  @AutoClose private final Service unstarted = new Service(shop, SharedServers.search());
  private final SearchClient search = new SearchClient(SharedServers.search());
  private final String index = Names.unique("cli");
  @TempDir Path folder;

  @BeforeEach
  void createShop() {
    shop.execute(
        """
        CREATE TABLE brands (id INT PRIMARY KEY, name VARCHAR(20), apiKey VARCHAR(20));
        CREATE TABLE goods (id INT PRIMARY KEY, title VARCHAR(50), code VARCHAR(20), price DECIMAL(10, 2),
          password_hash VARCHAR(60), photo BLOB, `size.cm` INT, `null` INT, `a: #b` INT, brand_id INT,
          FOREIGN KEY (brand_id) REFERENCES brands (id) ON DELETE SET NULL);
        CREATE TABLE skus (id INT PRIMARY KEY, goods_id INT, colour VARCHAR(9), FOREIGN KEY (goods_id) REFERENCES goods (id));
        CREATE TABLE tags (id INT PRIMARY KEY, name VARCHAR(9));
        CREATE TABLE goods_tags (goods_id INT, tag_id INT,
          FOREIGN KEY (goods_id) REFERENCES goods (id), FOREIGN KEY (tag_id) REFERENCES tags (id));
        CREATE TABLE notes (id INT PRIMARY KEY, goods_code VARCHAR(20), body VARCHAR(2000));
        INSERT INTO brands VALUES (1, '青竹', 'hunter2');
        INSERT INTO goods VALUES (1, '耳机', 'A', 9.90, 'hunter2', NULL, 3, 4, 5, 1), (2, 'lamp', 'B', 0, NULL, NULL, NULL, NULL, NULL, NULL);
        INSERT INTO skus VALUES (7, 1, 'red');
        INSERT INTO tags VALUES (8, 'new');
        INSERT INTO goods_tags VALUES (1, 8)""");
  }

  @Test
  void newcomerGoesFromTwoUrlsToADocument() throws IOException {
    String password = "p@ss #1:/${x}\"+%";
    shop.execute("ALTER USER '%s'@'%%' IDENTIFIED BY '%s'".formatted(shop.user(), password));
    String[] init = {
      "init",
      "goods",
      "--index",
      index,
      "--mysql",
      mysqlUrl(":" + password),
      "--elasticsearch",
      SharedServers.search().url()
    };
    Command.Result written = Cli.checked(Service.command(folder, init), 0);
    assertThat(written.out())
        .isEqualTo(
            "Wrote searchsync.yml\nWrote indices/%s.yml\nEdit the definition, then run: searchsync check\n"
                .formatted(index));
    boolean fenced = ReadOnlyMode.ON || MySqlVersion.selected().isMariaDb();
    assertThat(written.err())
        .matches(fenced ? "" : "The state is kept on this server.*gtid_mode=OFF.*\n");
    assertThat(folder.resolve("searchsync.yml"))
        .content()
        .contains(fenced ? "store: embedded" : "store: source");
    var cli =
        new Cli(
            folder.resolve("searchsync.yml"),
            Map.of("SEARCHSYNC_MYSQL_CONTROL_SCHEMA", shop.controlSchema()));
    Path file = folder.resolve("indices/" + index + ".yml");
    assertThat(
            java.nio.file.attribute.PosixFilePermissions.toString(
                Files.getPosixFilePermissions(cli.config())))
        .isEqualTo("rw-------");
    assertThat(file)
        .content()
        .contains("# password_hash:  # left out: it looks like a secret", "# apiKey:");

    Command.Result preview = Cli.checked(Service.command(folder, "preview", index, "1"), 0);
    assertThat(preview.err()).isEmpty();
    assertThat(Json.object(preview.out()))
        .isEqualTo(
            Json.object(
                """
        {"id": 1, "title": "耳机", "code": "A", "price": 9.90, "size_cm": 3, "null": 4, "a: #b": 5, "brand_id": 1,
         "brand": {"id": 1, "name": "青竹"}}"""));
    assertThat(cli.exits(0, "check"))
        .contains("mappings and analyzers", "No problems found.")
        .doesNotContain("indexed twice");
    assertThat(file).content().contains("code: {mapping: {type: keyword}}");

    String[] halves = Files.readString(file).split("(?=# These tables)", -1);
    Files.writeString(file, halves[0] + halves[1].replaceAll("(?m)^  # ", "  "));
    JsonNode document = cli.json(0, "preview", index, "1");
    assertThat(document.path("skus").toString()).isEqualTo("[{\"colour\":\"red\",\"id\":7}]");
    assertThat(document.path("tags").toString()).isEqualTo("[{\"id\":8,\"name\":\"new\"}]");

    assertThat(cli.exits(1, init)).contains("exists already", "--force");
    assertThat(file).content().contains("\n  skus:");
    assertThat(
            cli.exits(
                1,
                "init",
                "tags",
                "--mysql",
                mysqlUrl(":other"),
                "--elasticsearch",
                SharedServers.search().url()))
        .contains("with other settings");
    assertThat(cli.exits(0, "init", shop.name() + ".notes")).contains("notes.yml");
    assertThat(folder.resolve("indices/notes.yml"))
        .content()
        .contains("body: {mapping: {type: text}}");
  }

  @Test
  void whatInitOffersOfTreesAndKeysWorksOnceUncommented() throws IOException {
    shop.execute(
        """
      CREATE TABLE shelves (id INT PRIMARY KEY, parent_id INT, FOREIGN KEY (parent_id) REFERENCES shelves (id));
      CREATE TABLE books (isbn VARCHAR(13) NOT NULL UNIQUE, shelf_id INT, also TEXT, FOREIGN KEY (shelf_id) REFERENCES shelves (id));
      CREATE TABLE facts (isbn VARCHAR(13), `key` VARCHAR(9), text TEXT, UNIQUE (isbn, `key`), FOREIGN KEY (isbn) REFERENCES books (isbn));
      INSERT INTO shelves VALUES (1, NULL), (2, 1);
      INSERT INTO books VALUES ('42', 2, '1');
      INSERT INTO facts VALUES ('42', 'cover', 'soft')""");
    var cli = new Cli(folder.resolve("searchsync.yml"));
    cli.exits(
        0,
        "init",
        "books",
        "--index",
        index,
        "--mysql",
        mysqlUrl(":" + shop.password()),
        "--elasticsearch",
        SharedServers.search().url());
    Path file = folder.resolve("indices/" + index + ".yml");
    assertThat(file).content().contains("\nid: isbn");
    Files.writeString(
        file,
        Files.readString(file).replace("\n  # ", "\n  ")
            + "  others: {many: shelves, join: {also: id}, split: ',', value: id}\n");

    JsonNode book = cli.json(0, "preview", index, "42");
    assertThat(book.path("shelf_path").findValuesAsString("id")).containsExactly("1", "2");
    assertThat(book.at("/facts/cover").asString()).isEqualTo("soft");
    assertThat(cli.exits(0, "preview", index, "42", "--sql")).contains("(...) listed");
    assertThat(cli.run("check").output())
        .contains("no index can find an id in the list also", "about 1 rows");
  }

  @Test
  void initWritesNothingWhenItFails() throws IOException {
    Path config = folder.resolve("searchsync.yml");
    var cli = new Cli(config, Map.of("MYSQL_PASSWORD", shop.password()));
    String search = SharedServers.search().url();
    assertThat(cli.exits(1, "init", "good", "--mysql", mysqlUrl(""), "--elasticsearch", search))
        .contains("Did you mean 'goods'?");
    assertThat(
            cli.exits(1, "init", "goods_tags", "--mysql", mysqlUrl(""), "--elasticsearch", search))
        .contains("primary key");
    assertThat(
            cli.exits(
                1, "init", "goods", "--mysql", mysqlUrl(":hunter2"), "--elasticsearch", search))
        .contains("refused the login")
        .doesNotContain("hunter2", "searchsync.yml");
    assertThat(
            cli.exits(
                1, "init", "goods", "--mysql", "u:hunter2@127.0.0.1", "--elasticsearch", search))
        .contains("must look like")
        .doesNotContain("hunter2");
    assertThat(folder).isEmptyDirectory();

    cli.exits(
        0,
        "init",
        "goods",
        "--mysql",
        mysqlUrl(""),
        "--elasticsearch",
        search,
        "--time-zone",
        "+08:00");
    assertThat(
            new ConfigFile(config, Files.readString(config), cli.environment())
                .settings()
                .mysql()
                .timeZone())
        .isEqualTo(ZoneOffset.ofHours(8));
    assertThat(Files.readString(config))
        .contains("${MYSQL_PASSWORD")
        .doesNotContain(shop.password());
  }

  @Test
  void checkTellsEveryProblemAtOnceAndChangesNothing() {
    shop.execute(
        "CREATE VIEW cheap AS SELECT * FROM goods; CREATE TABLE old (id INT PRIMARY KEY) ENGINE = MyISAM");
    unstarted
        .define(
            index,
            """
        table: goods
        settings: {analysis: {analyzer: {plain: {tokenizer: standard}}}}
        fields:
          titel:
          code: {mapping: {type: text, analyzer: plian}}
          price: {mapping: {type: money}}
          brand: {one: brand, fields: [name]}
        """)
        .define(index + "_key", "table: goods\nfeilds: [id]")
        .define(
            index + "_shards",
            "{table: goods, settings: {number_of_shard: 2}, fields: {title: {mapping: {analyzer: ik_smrt}}}}")
        .define(index + "_keyless", "{table: goods_tags, fields: [tag_id]}")
        .define(index + "_view", "{table: cheap, fields: [id]}")
        .define(index + "_myisam", "{table: old, fields: [id]}")
        .define(index + "_taken", "{table: goods, fields: [id]}");
    search.call("PUT", "/" + index + "_taken", null);

    List<String> problems =
        new Cli(unstarted.configFile())
            .json(1, "check", "--json")
            .path("problems")
            .valueStream()
            .map(JsonNode::asString)
            .toList();

    assertOneLine(problems, index + ".yml:4", "Did you mean 'title'?");
    assertOneLine(problems, index + ".yml:5", "Did you mean 'plain'?");
    assertOneLine(problems, index + ".yml:6", "money");
    assertOneLine(problems, index + ".yml:7", "Did you mean 'brands'?");
    assertOneLine(problems, "_key.yml:2", "Did you mean 'fields'?");
    assertOneLine(problems, "_shards.yml:", "index.number_of_shard]");
    assertOneLine(problems, "_shards.yml:1", "ik_smrt", "plugin");
    assertOneLine(problems, "_keyless.yml:1", "primary key");
    assertOneLine(problems, "_view.yml:1", "is a view");
    assertOneLine(problems, "_myisam.yml:1", "MyISAM", "InnoDB");
    assertOneLine(problems, "_taken.yml:1", "did not create", "--take-over");
    assertThat(shop.strings("SHOW DATABASES")).doesNotContain(shop.controlSchema());
    assertThat(search.call("GET", "/" + index + "*/_alias", null).json().propertyNames())
        .containsExactly(index + "_taken");
    assertThat(search.call("GET", "/_index_template", null).json().toString())
        .doesNotContain("searchsync-check");
    assertThat(unstarted.folder().resolve("data")).doesNotExist();
  }

  @Test
  void checkAdvisesOnCostAndItsStatementsWork() {
    shop.execute(
        """
        INSERT INTO goods (id, brand_id) SELECT 100 + n, 1 FROM\s"""
            + Numbers.table(1600));
    unstarted.define(
        index,
        """
        table: goods
        settings: {number_of_shards: 12}
        fields:
          code:
          password_hash:
          title: {mapping: {type: text, fielddata: true}}
          brand: {one: brands, mapping: {type: nested}, fields: [name]}
          notes: {many: notes, join: {code: goods_code}, fields: [body]}
        """);
    var cli = new Cli(unstarted.configFile());

    List<String> advice = cli.exits(0, "check").lines().toList();

    assertOneLine(advice, ".yml:4", "code", "type: keyword");
    assertOneLine(advice, ".yml:5", "looks like a secret");
    assertOneLine(advice, ".yml:6", "fielddata");
    assertOneLine(advice, ".yml:7", "is nested");
    assertOneLine(advice, ".yml:7", "fan-out", "1,602 documents");
    assertOneLine(advice, ".yml:8", "notes.body", "type: text");
    assertOneLine(advice, "brands cascades");
    assertOneLine(advice, "12 shards");
    List<String> statements =
        advice.stream()
            .filter(line -> line.contains("Run: ALTER"))
            .map(line -> line.substring(line.indexOf("ALTER")))
            .toList();
    assertThat(statements).hasSize(2);
    statements.forEach(shop::execute);
    assertThat(cli.exits(0, "check")).doesNotContain("no index");
  }

  @Test
  void checkTriesEveryServerWhateverTheOthersDo() {
    unstarted.set("searchsync.kafka.bootstrap-servers", SharedServers.kafka().bootstrapServers());
    assertThat(new Cli(unstarted.configFile()).exits(0, "check"))
        .contains("ok       Kafka", "holds no definition");

    unstarted
        .set("searchsync.mysql.port", Loopback.freePort())
        .set("searchsync.elasticsearch.url", "http://127.0.0.1:" + Loopback.freePort())
        .set("searchsync.kafka.bootstrap-servers", "127.0.0.1:" + Loopback.freePort())
        .set(
            "searchsync.kafka.properties",
            Map.of("default.api.timeout.ms", 300, "request.timeout.ms", 300));
    assertThat(new Cli(unstarted.configFile()).exits(1, "check"))
        .contains("cannot reach MySQL", "elasticsearch.url", "no answer from Kafka", "3 problems");
  }

  @Test
  void previewShowsItsQueriesAndSaysWhyThereIsNoDocument() {
    unstarted.define(
        index,
        "table: goods\nwhere: price > 0\nfields: {title: , skus: {many: skus, value: colour}}");
    var cli = new Cli(unstarted.configFile());

    String[] parts = cli.exits(0, "preview", index, "1", "--sql").split(";\n", -1);
    assertThat(parts).hasSize(3);
    assertThat(shop.rows(parts[0]).toString()).contains("耳机");
    assertThat(shop.rows(parts[1]).toString()).contains("red");
    assertThat(Json.object(parts[2]).toString()).isEqualTo("{\"skus\":[\"red\"],\"title\":\"耳机\"}");

    assertThat(cli.exits(1, "preview", index, "2")).contains("does not pass `where`", ".yml:2");
    assertThat(cli.exits(1, "preview", index, "1' OR '1")).contains("has no row", "1, 2");
    assertThat(cli.exits(1, "preview", index + "x", "1")).contains("Did you mean '" + index + "'?");
  }

  private String mysqlUrl(String password) {
    return "mysql://%s%s@%s:%d/%s"
        .formatted(shop.user(), password, shop.server().host(), shop.server().port(), shop.name());
  }

  private static void assertOneLine(List<String> lines, String... parts) {
    assertThat(lines.stream().filter(line -> Stream.of(parts).allMatch(line::contains)))
        .as("%s in:%n%s", List.of(parts), String.join("\n", lines))
        .hasSize(1);
  }
}
