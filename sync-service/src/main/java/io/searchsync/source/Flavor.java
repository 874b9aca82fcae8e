package io.searchsync.source;

import static java.util.Objects.requireNonNull;

import io.searchsync.base.Pause;
import io.searchsync.control.Gtids;
import io.searchsync.control.Position;
import io.searchsync.schema.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Optional;

/** What MySQL and MariaDB each offer, to an account that only reads, of what reads show. */
public enum Flavor {
  /** A GTID joins the executed set only once its transaction is visible. */
  MYSQL {
    @Override
    String serverSql() {
      return "@@server_uuid";
    }

    @Override
    String transactions(Connection connection) throws SQLException {
      Gtids executed = executed(connection);
      // What was done on a replica itself, such as creating an account, never reaches its siblings.
      return (Variables.readOnly(connection)
              ? executed.without(value(connection, serverSql()))
              : executed)
          .toString();
    }

    @Override
    Gtids executed(Connection connection) throws SQLException {
      return Gtids.parse(value(connection, "@@global.gtid_executed"));
    }

    @Override
    String showsSql(String transactions) {
      return "GTID_SUBSET(%s, @@global.gtid_executed)".formatted(Sql.text(transactions));
    }

    @Override
    Position end(Connection connection) throws SQLException {
      // In this order, everything in the set that was logged at all lies before the end.
      Gtids executed = executed(connection);
      return Binlog.head(connection).position().with(executed);
    }

    @Override
    Position shown(Connection connection) throws SQLException {
      return end(connection);
    }

    /**
     * A commit that is logged and not visible still owns its GTID. If one lingers, as under
     * semi-synchronous replication, it lies in the last file, which is then read from its start.
     */
    @Override
    Position start(Connection connection) throws SQLException {
      Position end = Binlog.head(connection).position();
      // Each is followed by the thread that owns it.
      String owned = value(connection, "@@global.gtid_owned").replaceAll("#\\d+", "");
      boolean settled = owned.isBlank() || value(connection, awaitSql(owned)).equals("1");
      return (settled ? end : new Position(end.file(), FIRST_EVENT)).with(executed(connection));
    }

    @Override
    Optional<String> await(Connection connection, Position sent) throws SQLException {
      return nameIf(connection, awaitSql(sent.gtids().toString()));
    }

    private String awaitSql(String transactions) {
      return "WAIT_FOR_EXECUTED_GTID_SET(%s, 1) = 0".formatted(Sql.text(transactions));
    }
  },

  /** A consistent snapshot knows the place in the binlog that it stands at. */
  MARIADB {
    @Override
    String serverSql() {
      return "CAST(@@server_id AS CHAR)";
    }

    @Override
    String transactions(Connection connection) throws SQLException {
      return value(connection, "@@global.gtid_binlog_pos");
    }

    @Override
    Gtids executed(Connection connection) {
      return Gtids.NONE;
    }

    @Override
    String showsSql(String transactions) {
      return transactions.isEmpty()
          ? "TRUE"
          : "MASTER_GTID_WAIT(%s, 0) = 0".formatted(Sql.text(transactions));
    }

    @Override
    Position end(Connection connection) throws SQLException {
      return Binlog.head(connection).position();
    }

    @Override
    Position shown(Connection connection) throws SQLException {
      Position snapshot = snapshotPosition(connection);
      return earlierFilesAreVisible(connection, snapshot) ? snapshot : Position.NOWHERE;
    }

    @Override
    Position start(Connection connection) throws SQLException {
      Position shown = shown(connection);
      if (shown.file().isEmpty()) {
        throw new SQLException(
            "the last commits of the binlog's previous file are not visible yet");
      }
      return shown;
    }

    @Override
    Optional<String> await(Connection connection, Position sent) throws SQLException {
      Position snapshot = snapshotPosition(connection);
      if (snapshot.reaches(sent)
          && (snapshot.file().equals(sent.file())
              || earlierFilesAreVisible(connection, snapshot))) {
        return nameIf(connection, "TRUE");
      }
      Pause.millis(2);
      return Optional.empty();
    }

    private Position snapshotPosition(Connection connection) throws SQLException {
      try (Statement statement = connection.createStatement()) {
        // The pool's level for questions would give no snapshot.
        statement.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
        statement.execute(OPEN_SNAPSHOT);
        Map<String, String> status = Variables.of(connection, "STATUS LIKE 'binlog_snapshot_%'");
        statement.execute("ROLLBACK");
        return new Position(
            requireNonNull(status.get("Binlog_snapshot_file")),
            Long.parseLong(requireNonNull(status.get("Binlog_snapshot_position"))));
      }
    }

    /**
     * The position moves to a new file before the commits that filled the old one are visible. They
     * are once a later commit is, or the new file has a checkpoint that names itself.
     */
    private boolean earlierFilesAreVisible(Connection connection, Position snapshot)
        throws SQLException {
      try (Statement statement = connection.createStatement();
          ResultSet events =
              statement.executeQuery(
                  "SHOW BINLOG EVENTS IN %s LIMIT 8".formatted(Sql.text(snapshot.file())))) {
        while (events.next()) {
          String type = events.getString("Event_type");
          if ((type.equals("Gtid") && events.getLong("Pos") < snapshot.offset())
              || (type.equals("Binlog_checkpoint")
                  && events.getString("Info").equals(snapshot.file()))) {
            return true;
          }
        }
        return false;
      }
    }
  };

  static final String OPEN_SNAPSHOT = "START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY";

  static final int FIRST_EVENT = 4;

  public static Flavor of(Connection connection) throws SQLException {
    return connection.getMetaData().getDatabaseProductVersion().contains("MariaDB")
        ? MARIADB
        : MYSQL;
  }

  /** An expression that differs between the servers of a replication topology. */
  abstract String serverSql();

  /** The server's transactions, which {@link #showsSql} can ask a replica for. */
  abstract String transactions(Connection connection) throws SQLException;

  /** Empty where the server keeps no such set. */
  abstract Gtids executed(Connection connection) throws SQLException;

  /** A condition: that a snapshot which is opened after it holds these transactions. */
  abstract String showsSql(String transactions);

  /** The binlog's end, past which no commit so far lies. */
  abstract Position end(Connection connection) throws SQLException;

  /** What this {@linkplain Position#covers covers} is visible. */
  abstract Position shown(Connection connection) throws SQLException;

  /** Where a new capture begins: everything before it, and in its set, is visible. */
  abstract Position start(Connection connection) throws SQLException;

  /** Waits a second at most for that to be visible. If it is, gives the server's name. */
  abstract Optional<String> await(Connection connection, Position sent) throws SQLException;

  /** An image of a server keeps its identity, and seldom its host's name and port too. */
  private String nameSql() {
    return "CONCAT(CAST(@@hostname AS BINARY), ':', @@port, ' (', CAST(%s AS BINARY), ')')"
        .formatted(serverSql());
  }

  /** The server's name, if the condition holds there. */
  Optional<String> nameIf(Connection connection, String condition) throws SQLException {
    return Optional.of(value(connection, "IF(%s, %s, '')".formatted(condition, nameSql())))
        .filter(name -> !name.isEmpty());
  }

  static String name(Connection connection) throws SQLException {
    return value(connection, of(connection).nameSql());
  }

  /** The server's name, if a snapshot that is opened there next holds these transactions. */
  Optional<String> nameIfShows(Connection connection, String transactions) throws SQLException {
    return nameIf(connection, showsSql(transactions));
  }

  static String value(Connection connection, String expression) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SELECT " + expression)) {
      row.next();
      return row.getString(1);
    }
  }
}
