package io.searchsync.servers;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.driver.Daemons;
import io.searchsync.ops.driver.Service;
import io.searchsync.ops.process.Await;
import io.searchsync.ops.process.Command;
import io.searchsync.ops.process.Loopback;
import io.searchsync.ops.servers.Certificates;
import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.KafkaServer;
import io.searchsync.ops.servers.MySqlServer;
import io.searchsync.ops.servers.SearchServer;
import io.searchsync.ops.servers.Server;
import io.searchsync.scenario.Scenario;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import tools.jackson.databind.JsonNode;

/** All three servers secured, and the service given only what docs/security.md lists. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("once")
@Tag("slow")
class SecuredServersIT {
  private static final String PASSWORD = UUID.randomUUID().toString();
  private static final String EXPECTED =
      "SELECT id, JSON_OBJECT('price', price) AS doc FROM $goods";

  private final Certificates tls = Certificates.generate();
  private SearchServer search;
  private KafkaServer kafka;
  private MySqlServer mysql;
  private Database database;
  private Service service;
  private Scenario shop;

  @BeforeAll
  void startServers() {
    var startingSearch =
        CompletableFuture.supplyAsync(() -> SearchServer.launchSecured(tls), Daemons.POOL);
    kafka = KafkaServer.launchWithSasl(PASSWORD);
    mysql = MySqlServer.launchWithTls(tls);
    search = Await.result(startingSearch);

    database = mysql.createDatabase();
    database.execute("ALTER USER '" + database.user() + "'@'%' REQUIRE SSL");
    service =
        new Service(database, search)
            .set("searchsync.mysql.ca-certificate", tls.ca())
            .set(
                "searchsync.elasticsearch.url",
                List.of("https://127.0.0.1:" + Loopback.freePort(), search.url()))
            .set("searchsync.elasticsearch.ca-certificate", tls.ca())
            .set("searchsync.elasticsearch.user", "searchsync")
            .set("searchsync.elasticsearch.password", PASSWORD)
            .set("searchsync.kafka.bootstrap-servers", kafka.bootstrapServers())
            .set("searchsync.kafka.topic-prefix", "sync")
            .set("searchsync.kafka.properties", login("searchsync"))
            .set("searchsync.reindex.keep-previous", "0s")
            .set("searchsync.reindex.drop-delay", "1s");
    shop = new Scenario(database, service, search);
    shop.sql(
        "CREATE TABLE $goods (id VARCHAR(9) PRIMARY KEY, price INT); INSERT INTO $goods VALUES ('a', 1), ('b', 2)");
    shop.defineInFile(
        "{table: $goods, fields: [price], checks: [{query: {match_all: {}}, min-hits: 1}]}");
    shop.search.put("/_security/role/searchsync", role());
    shop.search.put(
        "/_security/user/searchsync",
        "{\"password\": \"%s\", \"roles\": [\"searchsync\"]}".formatted(PASSWORD));
    prepareKafka();
  }

  @AfterAll
  void stopServers() {
    service.close();
    shop.close();
    Stream.of(search, kafka, mysql).forEach(Server::close);
  }

  @Test
  void everythingWorksWithAPasswordAndThenWithAnApiKey() {
    service.start();
    shop.assertEquals(EXPECTED);
    shop.sql("UPDATE $goods SET price = 3 WHERE id = 'a'; DELETE FROM $goods WHERE id = 'b'");
    shop.assertEquals(EXPECTED);

    shop.search.put("/" + shop.index + "/_doc/orphan", "{\"price\": 1}");
    assertThat(shop.allowRepairs().admin().reconcile(shop.index, true).path("repaired").asInt())
        .isEqualTo(1);
    assertThat(shop.admin().get(shop.path("/search")).path("hits")).hasSize(1);
    assertThat(shop.admin().get(shop.path("/documents/a")).path("verdict").asString())
        .isEqualTo("equal");

    String key =
        shop.search
            .post(
                "/_security/api_key",
                "{\"name\": \"sync\", \"role_descriptors\": {\"sync\": %s}}".formatted(role()))
            .path("encoded")
            .asString();
    service
        .set("searchsync.elasticsearch.user", null)
        .set("searchsync.elasticsearch.password", null)
        .set("searchsync.elasticsearch.api-key", key)
        .restart();
    anAliasThatTheAccountMayNotMoveHoldsUpTheSwitch();
    shop.sql("INSERT INTO $goods VALUES ('c', 4)");
    shop.assertEquals(EXPECTED);
    service.await(
        "the old generation to be dropped",
        () -> shop.search.indicesBehind(shop.index + "-*").size() == 1);

    shop.admin().awaitState(shop.index, "live");
    assertThat(service.log()).doesNotContain(PASSWORD, key, database.password(), service.token());
  }

  private void anAliasThatTheAccountMayNotMoveHoldsUpTheSwitch() {
    String first = "/" + shop.search.indicesBehind(shop.index).get(0);
    shop.search.put(first + "/_alias/storefront", "{}");
    shop.search.put(first + "/_alias/" + shop.index + "-front", "{}");
    JsonNode job = shop.admin().awaitJob(shop.admin().reindex(shop.index));
    assertThat(job.path("error").asString("")).contains("storefront", "privilege manage");

    shop.search.delete(first + "/_alias/storefront");
    shop.admin().awaitSuccess(shop.admin().post(shop.path("/switch")));
    assertThat(shop.search.indicesBehind(shop.index + "-front"))
        .isEqualTo(shop.search.indicesBehind(shop.index));
  }

  @Test
  void certificatesOfAnotherAuthorityAreRefused() {
    Path stranger = Certificates.generate().ca();
    try (var distrustful = new Service(database, search)) {
      Command.Result result =
          distrustful
              .set("searchsync.mysql.ca-certificate", stranger)
              .set("searchsync.elasticsearch.ca-certificate", stranger)
              .cli("check");

      assertThat(result.exitCode()).isEqualTo(1);
      assertThat(result.output())
          .containsPattern("mysql.ca-certificate.*not trusted")
          .containsPattern("elasticsearch.ca-certificate.*not trusted");
    }
  }

  private String role() {
    return """
        {"indices": [{"names": ["%1$s", "%1$s-*"], "privileges": ["manage", "read", "write"]}]}"""
        .formatted(shop.index);
  }

  /** The operator makes the topics, and the account may not. */
  private void prepareKafka() {
    var properties = new HashMap<String, Object>(login("admin"));
    properties.put("bootstrap.servers", kafka.bootstrapServers());
    List<NewTopic> topics =
        Stream.of("changes", "counters")
            .map(lane -> new NewTopic("sync." + shop.index + "." + lane, 2, (short) 1))
            .toList();
    List<AclBinding> acls =
        List.of(
            allow(ResourceType.TOPIC, AclOperation.READ),
            allow(ResourceType.TOPIC, AclOperation.WRITE),
            allow(ResourceType.GROUP, AclOperation.READ));
    try (Admin admin = Admin.create(properties)) {
      Await.unchecked(() -> admin.createTopics(topics).all().get());
      Await.unchecked(() -> admin.createAcls(acls).all().get());
    }
  }

  private static AclBinding allow(ResourceType type, AclOperation operation) {
    return new AclBinding(
        new ResourcePattern(type, "sync", PatternType.PREFIXED),
        new AccessControlEntry("User:searchsync", "*", operation, AclPermissionType.ALLOW));
  }

  private static Map<String, String> login(String user) {
    return Map.of(
        "security.protocol",
        "SASL_PLAINTEXT",
        "sasl.mechanism",
        "PLAIN",
        "sasl.jaas.config",
        "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"%s\" password=\"%s\";"
            .formatted(user, PASSWORD));
  }
}
