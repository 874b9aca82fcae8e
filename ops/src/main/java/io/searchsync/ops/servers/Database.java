package io.searchsync.ops.servers;

import java.util.UUID;

/**
 * A fresh database with root's session in it, and an account for the service that has the
 * documented grants and no others. Closing drops both, and the control schema.
 */
public final class Database extends SqlSession {
  private final MySqlServer server;
  private final String name;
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
          GRANT SELECT ON `%1$s`.* TO '%2$s'@'%%';
          GRANT ALL ON `%4$s`.* TO '%2$s'@'%%'"""
              .formatted(name, user(), password, controlSchema()));
    }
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
          DROP USER IF EXISTS '%s'@'%%';
          DROP DATABASE IF EXISTS `%s`;
          DROP DATABASE IF EXISTS `%s`"""
              .formatted(user(), controlSchema(), name));
    }
  }
}
