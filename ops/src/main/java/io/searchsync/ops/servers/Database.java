package io.searchsync.ops.servers;

import java.util.UUID;

/**
 * A fresh database with root's session in it, and an account for the service that has the
 * documented grants and no others. Closing drops both, and the control schema.
 */
public final class Database extends SqlSession {
  private final MySqlServer server;
  private final String name;
  private MySqlServer source;
  private final String password = UUID.randomUUID().toString();

  Database(MySqlServer server, String name) {
    super(server, name);
    this.server = server;
    this.name = name;
    try (SqlSession root = server.root()) {
      root.execute(
          """
          CREATE DATABASE `%1$s` CHARACTER SET utf8mb4;
          CREATE USER '%2$s'@'%%' IDENTIFIED BY '%3$s';
          GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO '%2$s'@'%%';
          GRANT SELECT ON `%1$s`.* TO '%2$s'@'%%'"""
              .formatted(name, user(), password));
      if (server.version().isMariaDb() && server.mirror().isPresent()) {
        root.execute("GRANT SLAVE MONITOR ON *.* TO " + user());
      }
    }
    source = server.mirror().map(Replica::server).orElse(server);
    execute(
        ReadOnlyMode.ON ? "DO 0" : "GRANT ALL ON `%s`.* TO %s".formatted(controlSchema(), user()));
  }

  /** Leaves the account the three grants for reading. */
  public Database readOnly() {
    if (!ReadOnlyMode.ON) {
      execute("REVOKE ALL ON `%s`.* FROM %s".formatted(controlSchema(), user()));
    }
    return this;
  }

  /**
   * For a test that locks tables, logs statements or watches sessions: services read this very
   * server.
   */
  public Database unmirrored() {
    source = server;
    return this;
  }

  /** The server that services read. */
  public MySqlServer source() {
    return source;
  }

  /** Runs statements that no binlog shows, on the server that services read too. */
  public void unlogged(String sql) {
    try (SqlSession session = newSession()) {
      session.execute("SET sql_log_bin = 0; " + sql);
    }
    server.mirror().ifPresent(replica -> replica.unlogged(name, sql));
  }

  /** Creates a second account, with the same password, that has the control schema and no more. */
  public String stateUser() {
    execute(
        "CREATE USER IF NOT EXISTS %1$s_state IDENTIFIED BY '%2$s'; GRANT ALL ON `%3$s`.* TO %1$s_state"
            .formatted(name, password, controlSchema()));
    return name + "_state";
  }

  /** Root's session in a control schema. */
  public SqlSession inSchema(String schema) {
    return new SqlSession(server, schema);
  }

  public MySqlServer server() {
    return server;
  }

  public String name() {
    return name;
  }

  public String user() {
    return name + "_user";
  }

  public String password() {
    return password;
  }

  /** The schema that the account may create and own. */
  public String controlSchema() {
    return name + "_sync";
  }

  public String jdbcUrl() {
    return server.jdbcUrl(name);
  }

  @Override
  public synchronized void close() {
    super.close();
    if (!server.answers()) {
      return; // A fault test left its own server down, and the data goes with that server.
    }
    try (SqlSession root = server.root()) {
      root.execute(
          """
          SET foreign_key_checks = 0, lock_wait_timeout = 30;
          DROP USER IF EXISTS '%s'@'%%', %3$s_state;
          DROP DATABASE IF EXISTS `%s`;
          DROP DATABASE IF EXISTS `%s`"""
              .formatted(user(), controlSchema(), name));
    }
  }
}
