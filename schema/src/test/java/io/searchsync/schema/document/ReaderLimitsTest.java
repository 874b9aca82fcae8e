package io.searchsync.schema.document;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.searchsync.ops.samples.Numbers;
import io.searchsync.ops.servers.MySqlVersion;
import io.searchsync.schema.key.DocumentId;
import io.searchsync.schema.key.KeyRange;
import io.searchsync.schema.key.RowKey;
import io.searchsync.schema.read.BatchTooLargeException;
import io.searchsync.schema.read.Document;
import io.searchsync.schema.read.DocumentBatch;
import io.searchsync.schema.read.ReadOptions;
import io.searchsync.schema.read.Refusal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReaderLimitsTest {
  private static final ReadOptions SMALL = new ReadOptions(ZoneOffset.UTC, 10_000, 20_000);
  private static Shop shop;

  @BeforeAll
  static void open() throws SQLException {
    shop = new Shop();
    shop.db.execute(
        """
        CREATE TABLE goods (id INT PRIMARY KEY, n BIGINT, title TEXT, body LONGTEXT, j JSON);
        CREATE TABLE skus (id INT PRIMARY KEY, goods_id INT, note LONGTEXT, j JSON, KEY (goods_id));
        INSERT INTO goods VALUES (1, 1, 'a', 'b', '1'), (2, 9223372036854775807, REPEAT('t', 11000), '', '1'),
          (3, 3, 'a', REPEAT('x', 3000000), '1'), (4, 4, REPEAT('t', 9000), '', '1'), (5, 5, REPEAT('t', 9000), '', '1'), (6, 6, REPEAT('t', 9000), '', '1');
        INSERT INTO skus SELECT n, 1, 'twenty characters...', NULL FROM %s s;
        INSERT INTO skus VALUES (1000, 2, REPEAT('x', 50000), NULL), (1001, 3, 'b', JSON_QUOTE(REPEAT('x', 2000000))), (1002, 3, 'a', '1')"""
            .formatted(Numbers.upTo(900)));
  }

  @AfterAll
  static void close() throws SQLException {
    shop.close();
  }

  private static Refusal refusal(DocumentModel model, String id) throws SQLException {
    DocumentBatch batch = model.reader().byIds(shop.connection, Shop.ids(List.of(id)));
    assertThat(batch.documents()).isEmpty();
    assertThat(batch.refusals()).extracting(refusal -> refusal.id().text()).containsExactly(id);
    return batch.refusals().get(0);
  }

  @Test
  void largeValueRefusesItsDocumentAloneAndNamesTheField() throws SQLException {
    DocumentModel model = shop.bind("{table: goods, fields: [title, body, j]}", SMALL);

    DocumentBatch batch = model.reader().range(shop.connection, KeyRange.ALL, 4);

    assertThat(batch.documents())
        .extracting(document -> document.id().text())
        .containsExactly("1", "4");
    assertThat(batch.refusals())
        .extracting(refusal -> refusal.id() + " " + refusal.field())
        .containsExactly("2 title", "3 body");
    assertThat(batch.resumeAfter()).hasToString("4");
    assertThatThrownBy(
            () -> model.reader().byIds(shop.connection, Shop.ids(List.of("4", "5", "6"))))
        .isInstanceOf(BatchTooLargeException.class);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6})
  void crowdedKeysGiveExactlyTheRowsAskedFor(int seed) throws SQLException {
    var random = new Random(seed);
    int first = random.nextInt(-50, 500);
    List<String> asked =
        new ArrayList<>(
            IntStream.range(first, first + 300)
                .filter(id -> random.nextInt(6) < seed)
                .mapToObj(Integer::toString)
                .toList());
    Collections.shuffle(asked, random);
    DocumentModel model =
        shop.bind("{table: skus, fields: {self: {one: skus, join: {id: id}, value: id}}}");

    List<Document> documents = model.reader().byIds(shop.connection, Shop.ids(asked)).documents();

    assertThat(documents)
        .extracting(document -> document.id().text())
        .containsExactlyInAnyOrderElementsOf(
            asked.stream().filter(id -> Integer.parseInt(id) > 0).toList());
    assertThat(documents)
        .allMatch(
            document -> document.source().get("self").asString().equals(document.id().text()));
  }

  @Test
  void longArrayIsRefusedAndNeverShortened() throws SQLException {
    DocumentModel model =
        shop.bind(
            "{table: goods, fields: {skus: {many: skus, join: {id: goods_id}, fields: [id, note]}}}",
            SMALL);

    assertThatThrownBy(() -> model.reader().byIds(shop.connection, Shop.ids(List.of("1", "4"))))
        .isInstanceOf(BatchTooLargeException.class);
    assertThat(refusal(model, "1").field()).isEqualTo("skus");
    assertThat(refusal(model, "2").field()).isEqualTo("skus.note");
    assertThat(shop.document(model, "4").source()).isEqualTo(Shop.json("{\"skus\": []}"));
  }

  @Test
  void sharedRowsThatMultiplyAreRefusedBeforeTheyAreCopied() throws SQLException {
    String siblings = "{s: {many: skus, join: {goods_id: goods_id}, limit: 9, fields: %s}}";
    String fields = "[id]";
    for (int i = 0; i < 10; i++) {
      fields = siblings.formatted(fields);
    }

    assertThat(refusal(shop.bind("{table: skus, fields: " + fields + "}", SMALL), "1").field())
        .startsWith("s");
  }

  @Test
  void limitAndLargeJsonSurviveSorting() throws SQLException {
    DocumentModel model =
        shop.bind(
            """
        table: goods
        fields:
          top: {many: skus, join: {id: goods_id}, order-by: id DESC, limit: 2, fields: [id, j]}
          all: {many: skus, join: {id: goods_id}, order-by: note, value: j}
        """);

    assertThat(shop.document(model, "1").source().get("top").findValuesAsString("id"))
        .containsExactly("900", "899");
    assertThat(shop.document(model, "3").source().get("all").get(1).asString()).hasSize(2_000_000);
  }

  @Test
  void valueThatMySqlCannotComputeRefusesItsRowAlone() throws SQLException {
    DocumentModel model = shop.bind("{table: goods, fields: {id: , next: {sql: n + 1}}}");

    assertThatThrownBy(() -> model.reader().range(shop.connection, KeyRange.ALL, 5))
        .isInstanceOf(BatchTooLargeException.class);
    assertThat(refusal(model, "2").field()).isEqualTo("next");
    DocumentBatch step =
        model.reader().range(shop.connection, new KeyRange(new RowKey("1"), null), 1);
    assertThat(step.refusals())
        .extracting(Refusal::cause)
        .singleElement()
        .asString()
        .contains("out of range");
    assertThat(step.resumeAfter()).hasToString("2");
    if (!MySqlVersion.selected().isMariaDb()) { // It gives NULL for text that is no JSON.
      assertThat(
              refusal(shop.bind("{table: goods, fields: {x: {sql: JSON_LENGTH(title)}}}"), "1")
                  .field())
          .isEqualTo("x");
    }
  }

  @Test
  void keyThatIsNoIdRefusesItsRowAlone() throws SQLException {
    shop.db.execute(
        "CREATE TABLE names (name VARCHAR(600) PRIMARY KEY); INSERT INTO names VALUES (''), ('AB'), (REPEAT('耳', 171)), (REPEAT('z', 512))");
    DocumentModel model = shop.bind("{table: names, fields: [name]}");

    DocumentBatch batch = model.reader().range(shop.connection, KeyRange.ALL, 9);

    assertThat(batch.refusals())
        .extracting(refusal -> refusal.id().text())
        .containsExactly("", "耳".repeat(171));
    assertThat(batch.documents())
        .extracting(document -> document.id().text())
        .containsExactly("AB", "z".repeat(512));
    assertThat(model.reader().byIds(shop.connection, Shop.ids(List.of("ab"))).documents())
        .isEmpty();
    assertThat(model.reader().exists(shop.connection, new DocumentId("ab"))).isFalse();
    assertThat(model.reader().exists(shop.connection, new DocumentId("AB"))).isTrue();
  }

  @Test
  void rangesAndFiltersIgnoreTheDefinitionsWhere() throws SQLException {
    DocumentModel model = shop.bind("{table: goods, where: id = 1, fields: [id]}");

    assertThat(model.ranges().estimate(shop.connection)).isEqualTo(6);
    assertThat(model.ranges().boundary(shop.connection, new RowKey("2"), 3)).hasToString("5");
    assertThat(model.ranges().boundary(shop.connection, new RowKey("4"), 3)).isNull();
    assertThat(
            Shop.texts(
                model
                    .reader()
                    .rows(
                        shop.connection,
                        model.ranges().ofSlots(2, 6),
                        model.filter("id = 1 OR id > 3"),
                        9)))
        .containsExactly("4", "5");
    assertThat(
            Shop.texts(
                model
                    .reader()
                    .rows(
                        shop.connection,
                        model.ranges().ofSlots(Long.MIN_VALUE + 1, Long.MAX_VALUE - 1),
                        null,
                        9)))
        .hasSize(6);
    assertThatThrownBy(() -> model.filter("titel = 1"))
        .hasMessageContaining("Did you mean 'title'?");
    assertThatThrownBy(() -> model.filter("SLEEP(9)"))
        .hasMessageContaining("SLEEP() is not allowed");
  }

  @Test
  void pageOfACompositeKeyReadsOnlyItsOwnRows() throws SQLException {
    shop.db.execute(
        """
        CREATE TABLE pairs (kind ENUM('z', 'a'), n INT, PRIMARY KEY (kind, n));
        INSERT INTO pairs SELECT 1 + a.id % 2, a.id * 100 + b.id FROM skus a, skus b WHERE b.id <= 20; ANALYZE TABLE pairs""");
    DocumentModel model = shop.bind("{table: pairs, fields: [n]}");
    long before = rowsRead();

    assertThat(
            model
                .reader()
                .range(
                    shop.connection, new KeyRange(new RowKey("z:100219"), new RowKey("a:50000")), 3)
                .documents())
        .extracting(document -> document.id().text())
        .containsExactly("z:100220", "a:101", "a:102");
    assertThat(rowsRead() - before).as("rows read for a range").isLessThan(10);
    assertThat(
            model.reader().byIds(shop.connection, Shop.ids(List.of("a:101", "z:201"))).documents())
        .hasSize(2);

    assertThat(rowsRead() - before).isLessThan(20);
    assertThat(model.ranges().estimate(shop.connection)).isBetween(10_000L, 40_000L);
  }

  private static long rowsRead() throws SQLException {
    try (Statement statement = shop.connection.createStatement();
        ResultSet status = statement.executeQuery("SHOW SESSION STATUS LIKE 'Handler_read_next'")) {
      status.next();
      return status.getLong(2);
    }
  }

  @Test
  void aChangeReachesItsParentsThroughACompositeJoinAcrossCollations() throws SQLException {
    shop.db.execute(
        """
      CREATE TABLE parents (id INT PRIMARY KEY, a INT, code VARCHAR(4) COLLATE utf8mb4_general_ci);
      CREATE TABLE children (id INT PRIMARY KEY, a INT, code VARCHAR(4) COLLATE utf8mb4_bin);
      INSERT INTO parents VALUES (1, 5, 'a'), (2, 5, 'á')""");
    DocumentModel model =
        shop.bind(
            "{table: parents, fields: {count: {many: children, join: {a: a, code: code}, aggregate: COUNT(*)}}}");

    assertThat(
            Shop.texts(
                model
                    .fanOut()
                    .page(
                        shop.connection,
                        1,
                        List.of(List.of("5", "A"), List.of("5", "a ")),
                        null,
                        9)))
        .containsExactly("1");
  }
}
