package io.searchsync.scenario;

import io.searchsync.ops.driver.Daemons;
import io.searchsync.ops.process.Await;
import io.searchsync.ops.servers.MySqlVersion;
import io.searchsync.ops.servers.SqlSession;
import java.util.concurrent.CompletableFuture;

/**
 * A commit that is in the binlog and not visible, since semi-synchronous replication waits for a
 * replica that does not exist. Closing lets it through.
 */
public final class HeldCommit implements AutoCloseable {
  private final SqlSession control;
  private final String variable;
  private final CompletableFuture<Void> commit;

  /**
   * @param sql ends with the commit
   */
  public HeldCommit(SqlSession database, String sql) {
    control = database.newSession();
    variable =
        "GLOBAL rpl_semi_sync_"
            + (MySqlVersion.selected().isMySql8OrLater() ? "source_" : "master_");
    control.execute(
        "SET %1$stimeout = 600000, %1$swait_point = 'AFTER_SYNC', %1$senabled = ON"
            .formatted(variable));
    commit =
        Daemons.run(
            () -> {
              try (SqlSession writer = database.newSession()) {
                writer.execute(sql);
              }
            });
    Await.until(
        "the commit to be held",
        () ->
            commit.isDone()
                || !control
                    .strings(
                        "SELECT ID FROM information_schema.PROCESSLIST WHERE STATE LIKE 'Waiting for semi-sync ACK%'")
                    .isEmpty());
  }

  @Override
  public void close() {
    try (control) {
      control.execute("SET " + variable + "enabled = OFF");
    }
    commit.join();
  }
}
