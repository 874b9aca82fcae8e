package io.searchsync.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.driver.SearchClient;
import io.searchsync.ops.driver.Service;
import io.searchsync.ops.servers.Certificates;
import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.SearchServer;
import io.searchsync.ops.servers.SharedServers;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class SecuredCommandsIT {
  @Test
  void checkKnowsAnAccountsPrivilegesAndCommandsSpeakTls() {
    Certificates tls = Certificates.generate();
    try (SearchServer server = SearchServer.launchSecured(tls);
        Database shop = SharedServers.mysql().createDatabase();
        Service service = new Service(shop, server)) {
      var root = new SearchClient(server);
      root.put(
          "/_security/role/sync",
          """
          {"indices": [{"names": ["goods", "goods-*"], "privileges": ["manage", "read", "write"]}]}""");
      root.put("/_security/user/sync", "{\"password\": \"right-one\", \"roles\": [\"sync\"]}");
      shop.execute("CREATE TABLE goods (id INT PRIMARY KEY); INSERT INTO goods VALUES (1)");
      service
          .define("goods", "{table: goods, fields: [id]}")
          .define("other", "{table: goods, fields: [id]}")
          .set("searchsync.elasticsearch.user", "sync")
          .set("searchsync.elasticsearch.password", "hunter2");
      assertThat(new Cli(service.configFile()).exits(1, "check"))
          .contains("certificate is not trusted");
      service.set("searchsync.elasticsearch.ca-certificate", tls.ca());
      assertThat(new Cli(service.configFile()).exits(1, "check"))
          .contains("refused the login")
          .doesNotContain("hunter2");
      service.set("searchsync.elasticsearch.password", "right-one");
      assertThat(new Cli(service.configFile()).exits(1, "check"))
          .contains("write on other and other-*", "with real documents", "1 problem found");

      root.put(
          "/_index_template/goods",
          "{\"index_patterns\": [\"goods-*\"], \"template\": {\"aliases\": {\"all\": {}}}}");
      assertThat(new Cli(service.configFile()).exits(1, "check", "goods"))
          .contains("an index template", "aliases all", "privilege manage");
      assertThat(root.get("/goods*?expand_wildcards=all")).isEmpty();
      root.delete("/_index_template/goods");

      service
          .undefine("other")
          .set("searchsync.admin.token", null)
          .set("server.ssl.certificate", tls.certificate())
          .set("server.ssl.certificate-private-key", tls.key())
          .launch();

      var cli = new Cli(service.configFile());
      assertThat(
              cli.exits(
                  0, "wait", "goods", "--timeout", "5m", "--ca-certificate", tls.ca().toString()))
          .contains("Waiting: ", "1 documents");
      assertThat(cli.exits(1, "status")).contains("TLS to https://", "--ca-certificate");
      cli.exits(0, "check");
    }
  }
}
