package io.searchsync.scenario;

import io.searchsync.ops.driver.Service;
import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.SharedServers;
import org.jspecify.annotations.Nullable;

/**
 * One service on one database for all tests that neither break nor restart it, since a start costs
 * seconds.
 */
public final class SharedService {
  private static @Nullable Database database;
  private static @Nullable Service service;

  private SharedService() {}

  public static synchronized Database database() {
    if (database == null) {
      database = SharedServers.mysql().createDatabase();
    }
    return database;
  }

  public static synchronized Service service() {
    if (service == null) {
      service =
          new Service(database(), SharedServers.search())
              .set("searchsync.reindex.drop-delay", "2s")
              .jvm("-Duser.timezone=America/Los_Angeles")
              .start();
      Service started = service;
      Database used = database();
      Runtime.getRuntime()
          .addShutdownHook(
              new Thread(
                  () -> {
                    started.close();
                    used.close();
                  }));
    }
    return service;
  }
}
