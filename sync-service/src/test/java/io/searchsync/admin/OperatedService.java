package io.searchsync.admin;

import io.searchsync.ops.driver.SearchProxy;
import io.searchsync.ops.driver.Service;
import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.SharedServers;
import java.util.UUID;

/**
 * One service for the tests of the admin API, behind a proxy, with a read-only token and a small
 * dead-letter queue. A test may kill it.
 */
public final class OperatedService {
  public static final String READ_ONLY_TOKEN = UUID.randomUUID().toString();
  public static final int DEAD_LETTER_LIMIT = 20;
  public static final SearchProxy PROXY = new SearchProxy(SharedServers.search());
  static final Database DATABASE = SharedServers.mysql().createDatabase();
  private static final Service SERVICE =
      new Service(DATABASE, SharedServers.search())
          .through(PROXY)
          .set("searchsync.admin.read-only-token", READ_ONLY_TOKEN)
          .set("searchsync.dead-letters.limit", DEAD_LETTER_LIMIT)
          .set("searchsync.reindex.drop-delay", "1s");

  static {
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  SERVICE.close();
                  PROXY.close();
                  DATABASE.close();
                }));
  }

  private OperatedService() {}

  public static synchronized Service service() {
    return SERVICE.isAlive() ? SERVICE : SERVICE.start();
  }
}
