package io.searchsync.schema.document;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.samples.RandomTables;
import io.searchsync.ops.samples.RandomTree;
import io.searchsync.schema.key.RowKey;
import io.searchsync.schema.model.Watch;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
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

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20})
  void documentsEqualJoinsAndEveryChangeFindsItsDocuments(long seed) throws SQLException {
    var tables = new RandomTables("", new Random(seed));
    shop.db.execute(tables.fill());
    var tree = new RandomTree(tables);
    String yaml = tree.yaml();
    DocumentModel model = shop.bind(yaml);

    Map<String, JsonNode> before = shop.sources(model);

    assertThat(before).containsOnlyKeys("1", "2", "4", "5", "6");
    assertThat(before).as(yaml).isEqualTo(tree.documents(shop.db));
    for (int change = 0; change < 4; change++) {
      String table = tables.table();
      int id = tables.id();
      List<Map<String, Object>> images =
          new ArrayList<>(shop.db.rows("SELECT * FROM " + table + " WHERE id = " + id));
      shop.db.execute(tables.replaceOrDelete(table, id));
      images.addAll(shop.db.rows("SELECT * FROM " + table + " WHERE id = " + id));
      Map<String, JsonNode> patched = new HashMap<>(before);
      Set<String> stale = staleIds(model, table, images);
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
        links.forEach(link -> ids.add(RowKey.of(link).text()));
        continue;
      }
      assertThat(Shop.texts(model.fanOut().someKeys(shop.connection, watch.number(), links, 999)))
          .containsExactlyInAnyOrderElementsOf(
              Shop.texts(model.fanOut().keys(shop.connection, watch.number(), links, null, 999)));
      List<String> page =
          Shop.texts(model.fanOut().keys(shop.connection, watch.number(), links, null, 2));
      while (!page.isEmpty()) {
        assertThat(page).doesNotHaveDuplicates();
        ids.addAll(page);
        page =
            Shop.texts(
                model
                    .fanOut()
                    .keys(
                        shop.connection,
                        watch.number(),
                        links,
                        new RowKey(page.get(page.size() - 1)),
                        2));
      }
    }
    return ids;
  }
}
