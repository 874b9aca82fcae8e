package io.searchsync.scenario;

import io.searchsync.ops.driver.Service;
import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.MySqlServer;
import io.searchsync.ops.servers.MySqlVersion;
import io.searchsync.ops.servers.SharedServers;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;

/**
 * A second shared service, with a MySQL to itself: for tests that change the server's settings,
 * restart the service, or log something that makes every reader of the binlog reconcile. Unlike
 * {@link SharedService} it has GTID on, a server at +08:00, and no scheduled reconciles.
 */
public final class PrivateService {
  public static final ZoneId ZONE = ZoneId.of("Asia/Shanghai");

  private static final Database DATABASE = launchMysql().createDatabase();
  private static final Service SERVICE =
      new Service(DATABASE, SharedServers.search())
          .set("searchsync.mysql.time-zone", ZONE.getId())
          .set("searchsync.reconcile.schedule", "off")
          .set("searchsync.reconcile.settle-time", "3s")
          .jvm("-Duser.timezone=America/Los_Angeles");

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(SERVICE::close));
  }

  private PrivateService() {}

  public static synchronized Scenario scenario() {
    if (!SERVICE.isAlive()) {
      SERVICE.start();
    }
    return new Scenario(DATABASE, SERVICE, SharedServers.search());
  }

  private static MySqlServer launchMysql() {
    var options = new ArrayList<>(List.of("--default-time-zone=+08:00"));
    if (!MySqlVersion.selected().isMariaDb()) {
      options.addAll(MySqlServer.GTID);
    }
    return MySqlServer.launch(options);
  }
}
