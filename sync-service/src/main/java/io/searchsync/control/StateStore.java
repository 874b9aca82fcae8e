package io.searchsync.control;

import io.searchsync.config.StateSettings;
import java.util.Optional;
import javax.sql.DataSource;

/** Where the control schema lives. Its text names that place, for messages. */
public interface StateStore extends AutoCloseable {
  StateSettings.Store kind();

  /**
   * A pool that nothing else draws on, so that no slow read of the user's tables holds up the
   * state.
   */
  DataSource connections();

  /** Whether anything has been stored here. Creates nothing. */
  boolean exists();

  /**
   * Creates the tables, or brings them up to date.
   *
   * @throws BadInputException if waiting would not help
   */
  void migrate();

  /** Statements are written once, for MySQL. This gives one in the store's own SQL. */
  String reword(String statement);

  /** An SQL expression that differs between the servers that the store may fail over to. */
  String serverSql();

  /** For the start of each transaction. */
  String openingSql();

  /** For when the transaction has ended. */
  Optional<String> closingSql();

  /** Drops the connections, which may lead to a server that has been replaced. */
  void reconnect();

  @Override
  void close();
}
