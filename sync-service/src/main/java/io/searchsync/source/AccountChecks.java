package io.searchsync.source;

import io.searchsync.config.ConfigFile;
import io.searchsync.config.MysqlLogin;
import io.searchsync.schema.Nearest;
import io.searchsync.schema.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The grants that reading a server takes. */
final class AccountChecks {
  private final ConfigFile config;
  private final MysqlLogin login;
  private final Connection connection;
  private final Account account;

  AccountChecks(ConfigFile config, MysqlLogin login, Connection connection) {
    this.config = config;
    this.login = login;
    this.connection = connection;
    account = new Account(connection);
  }

  /** Empty if the account may not ask. */
  Optional<Binlog.Head> binlogHead() throws SQLException {
    try {
      return Optional.of(Binlog.head(connection));
    } catch (SQLException e) {
      if (Account.denied(e)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  Optional<String> binlogProblem() throws SQLException {
    // SHOW BINLOG EVENTS needs the same privilege as streaming does.
    if (binlogHead().isPresent()
        && account.tryOut("SHOW BINLOG EVENTS LIMIT 1") == Account.Outcome.DONE) {
      return Optional.empty();
    }
    return Optional.of(
        "%s: the MySQL account may not read the binlog. Run: %s"
            .formatted(
                config.place("mysql.user"),
                account.grant("REPLICATION SLAVE, REPLICATION CLIENT ON *.*")));
  }

  /** For a replica whose channels are hidden from the account. */
  String mayNotSeeReplication() throws SQLException {
    return "%s: MySQL at %s is a replica, and the account may not see whether its replication runs. Run: %s"
        .formatted(
            config.place(login.key() + ".user"),
            login.address(),
            account.grant(
                Flavor.of(connection) == Flavor.MARIADB
                    ? "SLAVE MONITOR ON *.*"
                    : "REPLICATION CLIENT ON *.*"));
  }

  Optional<String> databaseProblem(String name) throws SQLException {
    String database = Sql.quote(name);
    if (account.tryOut("USE " + database) == Account.Outcome.DONE) {
      return Optional.empty();
    }
    return Optional.of(
        "%s: MySQL has no database %s that the account may read.%s Check the name, or run: %s"
            .formatted(
                config.place(login.key().equals("mysql") ? "mysql.database" : login.key()),
                name,
                Nearest.hint(name, databases()),
                account.grant("SELECT ON " + database + ".*")));
  }

  private List<String> databases() throws SQLException {
    var names = new ArrayList<String>();
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("SHOW DATABASES")) {
      while (rows.next()) {
        names.add(rows.getString(1));
      }
    }
    return names;
  }
}
