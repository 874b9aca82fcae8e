package io.searchsync.control;

import com.zaxxer.hikari.HikariDataSource;
import io.searchsync.base.Failures;
import io.searchsync.base.Threads;
import io.searchsync.config.BadInputException;
import io.searchsync.config.DataFolder;
import io.searchsync.config.StateSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.springframework.util.FileSystemUtils;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/**
 * Keeps the control schema in the data folder, in SQLite. Each commit is forced to disk. One
 * transaction writes at a time, and reads wait for none.
 */
public final class EmbeddedState implements StateStore {
  public static final String FILE = "state.db";

  private static final Duration LONGEST_WAIT_TO_WRITE = Duration.ofSeconds(15);

  /** More than can wait to write, so that one is left for a read. */
  private static final int CONNECTIONS = 64;

  private final Path file;
  private final HikariDataSource pool = new HikariDataSource();

  public EmbeddedState(DataFolder folder) {
    file = folder.path(FILE);
    unpackDriverIn(folder.path("native"));
    var settings = new SQLiteConfig();
    settings.setJournalMode(SQLiteConfig.JournalMode.WAL);
    settings.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
    settings.setTempStore(SQLiteConfig.TempStore.MEMORY);
    settings.setBusyTimeout((int) LONGEST_WAIT_TO_WRITE.toMillis());
    settings.setGetGeneratedKeys(false);
    var source = new SQLiteDataSource(settings);
    source.setUrl("jdbc:sqlite:" + file.toUri());
    pool.setPoolName("state");
    pool.setDataSource(source);
    pool.setMaximumPoolSize(CONNECTIONS);
    pool.setMinimumIdle(4);
  }

  /**
   * Hardened hosts run nothing from the temporary folder, and each crash would leave a copy of the
   * library there.
   */
  private static void unpackDriverIn(Path folder) {
    try {
      FileSystemUtils.deleteRecursively(folder);
      System.getProperties()
          .putIfAbsent("org.sqlite.tmpdir", Files.createDirectory(folder).toString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public StateSettings.Store kind() {
    return StateSettings.Store.EMBEDDED;
  }

  @Override
  public DataSource connections() {
    return pool;
  }

  @Override
  public boolean exists() {
    return Files.exists(file);
  }

  @Override
  public void migrate() {
    try {
      if (!exists()) {
        Files.createFile(file, DataFolder.OWNER_ONLY);
      }
      Flyway.configure().dataSource(pool).locations("classpath:db/embedded").load().migrate();
    } catch (IOException | RuntimeException e) {
      throw new BadInputException(
          "%s cannot be opened: %s. If the file is damaged, move it and its -wal file away, and start once with: searchsync run --reclaim"
              .formatted(file, Failures.rootMessage(e)));
    }
  }

  @Override
  public String reword(String statement) {
    return SqliteWording.of(statement);
  }

  @Override
  public String serverSql() {
    return "''";
  }

  /**
   * Waits for the right to write. SQLite would refuse it outright once the transaction has read.
   */
  @Override
  public String openingSql() {
    return "DELETE FROM flyway_schema_history WHERE FALSE";
  }

  @Override
  public Optional<String> closingSql() {
    return Optional.empty();
  }

  /** Spring knows this failure only by MySQL's codes. */
  static boolean isDuplicateKey(SQLException failure) {
    return failure instanceof SQLiteException refusal
        && refusal.getResultCode() == SQLiteErrorCode.SQLITE_CONSTRAINT_UNIQUE;
  }

  @Override
  public void reconnect() {
    // The file stays where it is.
  }

  @Override
  public String toString() {
    return "the embedded state in " + file;
  }

  @Override
  public void close() {
    Threads.briefly("state-close", pool::close);
  }
}
