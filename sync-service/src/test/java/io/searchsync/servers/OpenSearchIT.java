package io.searchsync.servers;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.driver.Checkout;
import io.searchsync.ops.driver.RestClient;
import io.searchsync.ops.driver.SearchProxy;
import io.searchsync.ops.driver.Service;
import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.SearchServer;
import io.searchsync.ops.servers.SearchVersion;
import io.searchsync.ops.servers.SharedServers;
import io.searchsync.ops.servers.Tuning;
import io.searchsync.scenario.Recipes;
import io.searchsync.scenario.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What Elasticsearch's test build lacks, and what hosted clusters ask for. */
@Tag("once")
class OpenSearchIT {
  @AutoClose
  private static final SearchServer SERVER =
      SearchServer.launch(
          SearchVersion.OPENSEARCH_3_5,
          Tuning.LIGHT,
          // As a domain in three zones with a remote store: it refuses each of a load's settings.
          Map.of(
              "node.attr.zone",
              "a",
              "cluster.routing.allocation.awareness.attributes",
              "zone",
              "cluster.routing.allocation.awareness.force.zone.values",
              "a,b,c",
              "cluster.routing.allocation.awareness.balance",
              "true",
              "cluster.remote_store.index.restrict.async-durability",
              "true",
              "cluster.minimum.index.refresh_interval",
              "1s"));

  @Test
  void aPipelineRefusesOneDocumentAndItsAbsenceNone() {
    try (Database database = SharedServers.mysql().createDatabase();
        var service = new Service(database, SERVER);
        var shop = new Scenario(database, service, SERVER)) {
      String pipeline = "/_ingest/pipeline/" + shop.index;
      String noGifts =
          """
          {"processors": [{"fail": {"if": "ctx.price == 0", "message": "no price"}}]}""";
      shop.search.put(pipeline, noGifts);
      shop.sql("CREATE TABLE goods (id INT PRIMARY KEY, price INT)");
      shop.defineInFile(
          "{table: goods, fields: [price], settings: {default_pipeline: %s}}"
              .formatted(shop.index));
      service.start();
      shop.sync();

      shop.sql("INSERT INTO goods VALUES (1, 5), (2, 0), (3, 7)");
      shop.assertEquals("SELECT id, JSON_OBJECT('price', price) AS doc FROM goods WHERE price > 0");
      assertThat(shop.deadLetters())
          .singleElement()
          .asString()
          .contains("\"id\":\"2\"", "no price");

      shop.search.delete(pipeline);
      shop.sql("UPDATE goods SET price = 9 WHERE id <> 2");
      assertThat(shop.admin().awaitState(shop.index, "stalled").path("reason").asString())
          .contains("PUT " + pipeline);
      assertThat(shop.deadLetters()).hasSize(1);

      shop.search.put(pipeline, noGifts);
      shop.assertEquals("SELECT id, JSON_OBJECT('price', price) AS doc FROM goods WHERE price > 0");
    }
  }

  @Test
  void synonymsChangeInPlaceAndKeysAreOneField() {
    try (Database database = SharedServers.mysql().createDatabase();
        var service = new Service(database, SERVER).start();
        var shop = new Scenario(database, service, SERVER).allowRepairs()) {
      shop.sql(
          """
        CREATE TABLE furniture (id INT PRIMARY KEY, title TEXT);
        CREATE TABLE traits (item INT, name VARCHAR(9), text TEXT);
        INSERT INTO furniture VALUES (1, 'Red sofa'), (2, 'Blue chair'), (3, 'Stool');
        INSERT INTO traits VALUES (1, 'cover', 'wool'), (1, 'legs', NULL), (2, 'a.b', 'x')""");
      String traits = "  %s: {many: traits, join: {id: item}, key: name, value: text}\n";
      String yaml = Recipes.yaml("Synonyms") + traits.formatted("traits");
      shop.define(yaml);
      List<String> generation = shop.search.indicesBehind(shop.index);
      String seats = "{\"match\": {\"title\": \"couch seat\"}}";
      assertThat(shop.find(shop.index, seats)).containsExactly("1");

      shop.apply(
          "?inPlace=true",
          yaml.replace("\"sofa, couch\"", "\"sofa, couch\", \"chair, seat\"")
              + traits.formatted("more"));
      shop.sync();
      assertThat(shop.find(shop.index, seats)).containsExactly("1", "2");
      assertThat(shop.find(shop.index, "{\"term\": {\"more.cover\": \"wool\"}}"))
          .containsExactly("1");
      assertThat(shop.search.indicesBehind(shop.index)).isEqualTo(generation);
      assertThat(shop.deadLetters()).isEmpty();
    }
  }

  @Test
  void theChineseExampleRunsBehindAGatewayThatChecksSignatures() throws IOException {
    Matcher example =
        Pattern.compile("```yaml\n(.*?)```", Pattern.DOTALL)
            .matcher(Files.readString(Checkout.resolve("docs/chinese-search.md")));
    assertThat(example.find()).isTrue();
    var verifier = new SignatureVerifier();

    try (Database database = SharedServers.mysql().createDatabase();
        var gateway = new SearchProxy(SERVER).pathPrefix("/search").guardedBy(verifier);
        var service = withCredentials(new Service(database, SERVER).through(gateway));
        var shop = new Scenario(database, service, SERVER)) {
      shop.sql(
          """
          CREATE TABLE brands (id INT PRIMARY KEY, name VARCHAR(20));
          CREATE TABLE goods (id INT PRIMARY KEY, title VARCHAR(50), price DECIMAL(10, 2), sales INT,
            brand_id INT, FOREIGN KEY (brand_id) REFERENCES brands (id));
          INSERT INTO brands VALUES (1, '青竹');
          INSERT INTO goods VALUES (1, '蓝牙耳机', 199.99, 0, 1), (2, '电水壶', 59, 0, 1)""");
      shop.defineInFile(example.group(1).replaceAll("ik_\\w+", "cjk"));
      assertThat(service.cli("check").output()).contains("Set elasticsearch.aws-region");
      assertThat(
              service.set("searchsync.elasticsearch.aws-region", "us-east-1").cli("check").output())
          .contains("does not match", "Check the AWS credentials")
          .doesNotContain(SignatureVerifier.SECRET, SignatureVerifier.TOKEN);
      verifier.refused.clear();
      service.set("searchsync.elasticsearch.aws-region", SignatureVerifier.REGION).start();
      shop.sql("UPDATE goods SET title = '降噪耳机' WHERE id = 2");

      shop.assertEquals(
          """
          SELECT g.id, JSON_OBJECT('title', title, 'price', price, 'sales', sales,
            'brand', JSON_OBJECT('name', name)) AS doc FROM goods g JOIN brands b ON b.id = brand_id""");
      JsonNode found =
          shop.search.post(
              "/" + shop.index + "/_search",
              """
              {"query": {"bool": {"must": {"match": {"title": "耳机"}},
                "filter": {"range": {"price": {"gt": 199.98}}}}}}""");
      assertThat(found.at("/hits/hits").findValuesAsString("_id")).containsExactly("1");
      assertThat(shop.admin().get(shop.path("/search?q=" + RestClient.encode("降噪"))).path("hits"))
          .hasSize(1);

      shop.search.delete("/" + shop.index + "/_doc/2");
      assertThat(shop.allowRepairs().admin().reconcile(shop.index, true).path("repaired").asInt())
          .isEqualTo(1);
      assertThat(
              shop.search
                  .get("/" + shop.index + "/_settings")
                  .findValuesAsString("number_of_replicas"))
          .containsExactly("2");
      // A trial sends routing values in the query string.
      shop.sql("UPDATE goods SET title = 'a b+/&=%~*耳' WHERE id = 1");
      shop.admin()
          .sendDefinition(
              shop.index, "?dryRun=true", "{table: goods, routing: title, fields: [title]}");
      assertThat(verifier.refused).isEmpty();
      assertThat(gateway.requests())
          .isNotEmpty()
          .noneMatch(request -> request.matches("\\w+ /search/?(_cluster.*|_cat.*|_nodes.*)?"));
    }
  }

  private static Service withCredentials(Service service) {
    return service
        .env("AWS_ACCESS_KEY_ID", SignatureVerifier.KEY)
        .env("AWS_SECRET_ACCESS_KEY", SignatureVerifier.SECRET)
        .env("AWS_SESSION_TOKEN", SignatureVerifier.TOKEN)
        .env("AWS_CONFIG_FILE", service.folder().resolve("none").toString())
        .env("AWS_SHARED_CREDENTIALS_FILE", service.folder().resolve("none").toString());
  }
}
