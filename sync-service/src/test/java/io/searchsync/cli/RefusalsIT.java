package io.searchsync.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.driver.Service;
import io.searchsync.ops.driver.TcpProxy;
import io.searchsync.ops.process.Loopback;
import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.MySqlServer;
import io.searchsync.ops.servers.Names;
import io.searchsync.ops.servers.SharedServers;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What keeps the service from starting. Each cure that is a statement is run as printed. */
class RefusalsIT {
  private static final Pattern STATEMENT =
      Pattern.compile("GRANT [^;]*;|SET (PERSIST|GLOBAL) \\w+ = '?\\w+'?");

  @Test
  @Tag("state-on-source")
  void wrongServerSettingsAreRefusedWithTheirCures() {
    try (MySqlServer server =
            MySqlServer.launch(
                List.of(
                    "--binlog-ignore-db=hidden_sync",
                    "--binlog-ignore-db=hidden",
                    "--binlog-format=MIXED",
                    "--binlog-row-image=MINIMAL",
                    "--default-time-zone=+08:00"));
        Database hidden = server.createDatabase("hidden");
        Database shop = server.createDatabase();
        Service service = new Service(hidden, SharedServers.search());
        Service other = new Service(shop, SharedServers.search())) {
      boolean mysql =
          !shop.strings("SHOW VARIABLES LIKE 'binlog_order_commits'")
              .isEmpty(); // MariaDB always orders them.
      String table = "CREATE TABLE goods (id INT PRIMARY KEY, at DATETIME)";
      hidden.execute(table);
      shop.execute(
          table
              + "; SET GLOBAL read_only = ON"
              + (mysql ? ", GLOBAL binlog_order_commits = OFF" : ""));
      String index = Names.unique("cli");
      service.define(index, "{table: goods, fields: [at]}");

      assertThat(service.launch().awaitExit()).isEqualTo(1);

      assertThat(service.log())
          .contains(
              "binlog_format=MIXED",
              "binlog_row_image=MINIMAL",
              "read_only=ON",
              "hidden_sync out of its binlog",
              "binlog-ignore-db")
          .doesNotContain("\tat ");
      assertThat(service.log().contains("binlog_order_commits=OFF")).isEqualTo(mysql);
      assertThat(hidden.strings("SHOW DATABASES")).doesNotContain(hidden.controlSchema());
      assertThat(new Cli(service.configFile()).exits(1, "check"))
          .contains("read_only=ON", "database hidden out of its binlog", "time-zone is missing");

      cure(shop, service.log());
      other
          .define(index, "{table: goods, fields: [at]}")
          .set("searchsync.mysql.time-zone", "+08:00");
      new Cli(other.configFile()).exits(0, "check");
    }
  }

  @Test
  @Tag("state-on-source")
  void missingGrantsAreToldTogether() {
    try (Database shop = SharedServers.mysql().createDatabase();
        Service service = new Service(shop, SharedServers.search())) {
      shop.execute("REVOKE ALL PRIVILEGES, GRANT OPTION FROM '%s'@'%%'".formatted(shop.user()));
      var cli = new Cli(service.configFile());

      String refusal = cli.exits(1, "check");

      assertThat(refusal)
          .contains(
              "GRANT REPLICATION SLAVE, REPLICATION CLIENT",
              "GRANT SELECT",
              "GRANT ALL",
              "3 problems");
      cure(shop, refusal);
      cli.exits(0, "check");

      shop.execute(
          "CREATE DATABASE %1$s; CREATE TABLE %1$s.orders (id INT)"
              .formatted(shop.controlSchema()));
      assertThat(cli.exits(1, "check")).contains("holds tables that are not searchsync's");
    }
  }

  @Test
  void runWaitsVisiblyForMysqlAndThenRefusesAWrongPassword() {
    try (Database shop = SharedServers.mysql().createDatabase();
        TcpProxy proxy = new TcpProxy(shop.server().port());
        Service service = new Service(shop, SharedServers.search())) {
      proxy.cut();
      service
          .through(proxy)
          .set("searchsync.mysql.password", "hunter2")
          .launch()
          .awaitLog("Waiting for MySQL at 127.0.0.1:" + proxy.port());

      proxy.restore();

      assertThat(service.awaitExit()).isEqualTo(1);
      assertThat(service.log())
          .containsPattern("searchsync.yml:\\d+: searchsync.mysql.password: .* refused the login")
          .doesNotContain("hunter2", "\tat ");
    }
  }

  @Test
  void runRefusesWrongSettingsDefinitionsAndABusyPort() throws IOException {
    try (Database shop = SharedServers.mysql().createDatabase();
        Service service = new Service(shop, SharedServers.search());
        var busy = Loopback.listen(Loopback.freePort())) {
      service.set("searchsync.mysql.pasword", "hunter2");
      assertThat(refusal(service))
          .containsPattern("searchsync.yml:\\d+: ")
          .contains("Did you mean searchsync.mysql.password?")
          .doesNotContain("hunter2");

      String index = Names.unique("cli");
      shop.execute("CREATE TABLE goods (id INT PRIMARY KEY, title TEXT)");
      service.set("searchsync.mysql.pasword", null).define(index, "table: goods\nfields: [titel]");
      assertThat(refusal(service)).contains(index + ".yml:2: ", "Did you mean 'title'?");

      service.set("server.port", busy.getLocalPort());
      assertThat(refusal(service))
          .containsPattern("searchsync.yml:\\d+: server.port: port \\d+ is in use");
    }
  }

  private static String refusal(Service service) {
    String message = Cli.checked(service.cli("run"), 1).err();
    assertThat(message).hasLineCount(1);
    return message;
  }

  private static void cure(Database root, String refusal) {
    STATEMENT.matcher(refusal).results().forEach(statement -> root.execute(statement.group()));
  }
}
