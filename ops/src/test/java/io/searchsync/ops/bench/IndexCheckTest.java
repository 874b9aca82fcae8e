package io.searchsync.ops.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.driver.SearchClient;
import io.searchsync.ops.servers.SharedServers;
import org.junit.jupiter.api.Test;

class IndexCheckTest {
  @Test
  void findsEachKindOfWrongDocument() {
    var search = new SearchClient(SharedServers.search());
    var catalogue = Catalogue.generate(SharedServers.mysql(), 6000, Shape.JOINED, 1);
    try (var shop = catalogue.database();
        var raw = new RawBulk(search, catalogue, Shape.JOINED)) {
      raw.load();
      assertThat(IndexCheck.wrongIds(search, raw.index(), catalogue, Shape.JOINED)).isEmpty();

      shop.execute("UPDATE goods SET price = price + 0.01 WHERE id = 1");
      shop.execute("UPDATE skus SET stock = stock + 1 WHERE goods_id = 5999 LIMIT 1");
      shop.execute("DELETE FROM goods WHERE id = 3");
      search.delete("/" + raw.index() + "/_doc/4");
      search.put("/" + raw.index() + "/_doc/stray", "{\"id\": 5}");

      assertThat(IndexCheck.wrongIds(search, raw.index(), catalogue, Shape.JOINED))
          .containsExactlyInAnyOrder("1", "5999", "3", "4", "stray");
    }
  }
}
