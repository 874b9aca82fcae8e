package io.searchsync.index;

import static io.searchsync.admin.Shop.CODES;
import static io.searchsync.admin.Shop.CODES_SQL;
import static io.searchsync.admin.Shop.TITLES;
import static io.searchsync.admin.Shop.TITLES_SQL;
import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.admin.Shop;
import io.searchsync.ops.driver.RestClient;
import io.searchsync.ops.driver.Service;
import io.searchsync.ops.servers.Certificates;
import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.SharedServers;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Definitions that come from files, over several starts and two instances. */
@Tag("once")
class DefinitionFilesIT {
  @AutoClose private final Database database = SharedServers.mysql().createDatabase().unmirrored();
  private final Service one = instance();
  private final Service two = instance();

  private Service instance() {
    return new Service(database, SharedServers.search())
        .withStateInMysql()
        .set("searchsync.kafka.bootstrap-servers", SharedServers.kafka().bootstrapServers());
  }

  @Test
  @Tag("slow")
  void aChangedFileIsAppliedOnceAndARemovedOneDeletesNothing() throws Exception {
    try (var goods = new Shop(database, one, 3);
        var forgotten = new Shop(database, one, 3);
        var migrating = new Shop(database, one, 3);
        one;
        two) {
      goods.scenario.defineInFile("table: $goods\nfields:\n  title: {mapping: {type: txet}}");
      assertThat(one.launch().awaitExit()).isNotZero();
      assertThat(one.log()).contains(goods.index + ".yml:3", "txet").doesNotContain("\tat ");

      goods.scenario.defineInFile(TITLES);
      forgotten.scenario.defineInFile(TITLES);
      forgotten.search.put("/" + forgotten.index + "/_doc/theirs", "{}");
      one.set("searchsync.reindex.take-over", List.of(forgotten.index)).start();
      goods.scenario.assertEquals(TITLES_SQL);
      forgotten.scenario.assertEquals(TITLES_SQL);
      migrating.search.put("/" + migrating.index + "/_doc/theirs", "{}");
      migrating.scenario.defineInFile(TITLES);
      migrating.admin.awaitSuccess(migrating.apply("?takeOver=true&switch=manual", TITLES));
      one.stop();

      one.undefine(forgotten.index);
      goods.scenario.defineInFile(CODES);
      Certificates tls = Certificates.generate();
      two.define(goods.index, goods.scenario.expand("# the same, in other words\n" + CODES))
          .set("server.ssl.certificate", "file:" + tls.certificate())
          .set("server.ssl.certificate-private-key", "file:" + tls.key())
          .launch();
      one.start();
      two.awaitLog("searchsync is running");

      HttpResponse<String> overTls =
          HttpClient.newBuilder()
              .sslContext(tls.trust())
              .build()
              .send(
                  HttpRequest.newBuilder(
                          URI.create(
                              two.url().replace("http:", "https:")
                                  + "/api/jobs?kind=reindex&index="
                                  + goods.index))
                      .header("Authorization", "Bearer " + two.token())
                      .build(),
                  HttpResponse.BodyHandlers.ofString());
      JsonNode jobs = RestClient.JSON.readTree(overTls.body());
      assertThat(jobs).hasSize(2);
      goods.admin.awaitSuccess(jobs.get(0));
      goods.scenario.assertEquals(CODES_SQL);
      assertThat(goods.physicalIndices()).hasSize(2);

      assertThat(migrating.states()).containsExactly("ready");
      assertThat(migrating.search.ids(migrating.index)).containsExactly("theirs");

      // Both instances see that the mapping is outdated, and one builds.
      goods.sql("ALTER TABLE $goods MODIFY code INT");
      goods.scenario.allowRepairs().assertEquals(CODES_SQL);
      assertThat(goods.admin.get("/api/jobs?kind=reindex&index=" + goods.index)).hasSize(3);

      forgotten.sql("DELETE FROM $goods WHERE id = 1");
      forgotten.scenario.assertEquals(TITLES_SQL);
    }
  }

  @Test
  void aTableThatIsLockedAtTheStartOnlyDelaysItsOwnFile() {
    try (var free = new Shop(database, one, 3);
        var locked = new Shop(database, one, 3);
        one) {
      free.scenario.defineInFile(TITLES);
      locked.scenario.defineInFile(TITLES);
      locked.sql("LOCK TABLES $goods WRITE");
      one.start();
      free.scenario.assertEquals(TITLES_SQL);
      assertThat(locked.scenario.status().toString()).contains("is locked");

      locked.sql("UNLOCK TABLES");
      locked.admin.awaitState(locked.index, "live");
      locked.scenario.assertEquals(TITLES_SQL);
    }
  }
}
