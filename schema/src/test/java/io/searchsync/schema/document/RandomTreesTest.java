package io.searchsync.schema.document;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.samples.RandomTables;
import io.searchsync.ops.samples.RandomTree;
import io.searchsync.schema.definition.DefinitionParser;
import io.searchsync.schema.key.RootRow;
import io.searchsync.schema.model.Watch;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** Random definitions over random rows, judged by one plain JOIN for each row. */
class RandomTreesTest {
  private static Shop shop;

  @BeforeAll
  static void open() throws SQLException {
    shop = new Shop();
    shop.db.execute(RandomTables.create(""));
  }

  @AfterAll
  static void close() throws SQLException {
    shop.close();
  }

  static LongStream seeds() {
    return LongStream.rangeClosed(1, Long.getLong("trees", 30));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void documentsEqualJoinsAndEveryChangeFindsItsDocuments(long seed) throws SQLException {
    var tables = new RandomTables("", new Random(seed));
    shop.db.execute(tables.fill());
    var tree = new RandomTree(tables);
    String yaml = tree.yaml();
    DocumentModel model = shop.bind(yaml);
    model.rehearse(shop.connection);
    Map<String, JsonNode> before = shop.sources(model);
    assertThat(before).as(yaml).isEqualTo(tree.documents(shop.db));
    assertThat(DefinitionParser.parse("test", "canonical", model.definition().meaning()).meaning())
        .isEqualTo(model.definition().meaning());

    for (int change = 0; change < 4; change++) {
      Map<String, List<Map<String, Object>>> rowsBefore = rows(tables);
      shop.db.execute(tables.transaction());
      var stale = new HashSet<String>();
      for (var table : rows(tables).entrySet()) {
        stale.addAll(
            staleIds(
                model,
                table.getKey(),
                differing(rowsBefore.get(table.getKey()), table.getValue())));
      }
      Map<String, JsonNode> patched = new HashMap<>(before);
      patched.keySet().removeAll(stale);
      model
          .reader()
          .byIds(shop.connection, Shop.ids(stale))
          .documents()
          .forEach(
              document ->
                  patched.put(document.id().text(), Shop.json(document.source().toString())));
      before = shop.sources(model);
      assertThat(patched).as(yaml).isEqualTo(before);
    }
    assertThat(before).as(yaml).isEqualTo(tree.documents(shop.db));
  }

  private static Map<String, List<Map<String, Object>>> rows(RandomTables tables) {
    return tables.all().stream()
        .collect(Collectors.toMap(table -> table, table -> shop.db.rows("SELECT * FROM " + table)));
  }

  /** The rows that have come or gone. A changed one has done both. */
  private static List<Map<String, Object>> differing(
      List<Map<String, Object>> before, List<Map<String, Object>> after) {
    return Stream.concat(before.stream(), after.stream())
        .filter(row -> Collections.frequency(before, row) != Collections.frequency(after, row))
        .toList();
  }

  private static Set<String> staleIds(
      DocumentModel model, String table, List<Map<String, Object>> images) throws SQLException {
    Set<String> ids = new HashSet<>();
    for (Watch watch : model.watches()) {
      if (!watch.table().name().table().equals(table)) {
        continue;
      }
      List<List<String>> links =
          images.stream()
              .filter(
                  image ->
                      watch.link().stream().allMatch(column -> image.get(column.name()) != null))
              .map(
                  image ->
                      watch.link().stream()
                          .map(column -> image.get(column.name()).toString())
                          .toList())
              .toList();
      if (watch.direct()) {
        links.forEach(link -> ids.add(model.identity().idOf(link).text()));
        continue;
      }
      var paged = new ArrayList<RootRow>();
      for (List<RootRow> page =
              model.fanOut().page(shop.connection, watch.number(), links, null, 2);
          !page.isEmpty();
          page =
              model
                  .fanOut()
                  .page(
                      shop.connection, watch.number(), links, page.get(page.size() - 1).key(), 2)) {
        paged.addAll(page);
      }
      assertThat(paged)
          .doesNotHaveDuplicates()
          .containsExactlyInAnyOrderElementsOf(
              model.fanOut().some(shop.connection, watch.number(), links, 999));
      ids.addAll(Shop.texts(paged));
    }
    return ids;
  }
}
