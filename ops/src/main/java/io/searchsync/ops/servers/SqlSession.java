package io.searchsync.ops.servers;

import static io.searchsync.ops.process.Await.unchecked;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One session as root, so SET, BEGIN and XA carry over from call to call. After a call that lost
 * the connection, the next one opens a new session.
 */
public class SqlSession implements AutoCloseable {
  private final Opener opener;
  private final Runnable afterEach;
  private @Nullable Connection connection;

  SqlSession(MySqlServer server, String database) {
    this(
        () -> server.connect(database),
        database.isEmpty() ? () -> {} : () -> server.mirror().ifPresent(Replica::awaitCaughtUp));
  }

  private SqlSession(Opener opener, Runnable afterEach) {
    this.opener = opener;
    this.afterEach = afterEach;
  }

  /** On a service's embedded state. It takes one statement at a time. */
  public static SqlSession ofSqlite(Path file) {
    return new SqlSession(
        () -> DriverManager.getConnection("jdbc:sqlite:" + file + "?busy_timeout=30000"), () -> {});
  }

  /** Runs a statement with values for its question marks, or a script of several without. */
  public synchronized void execute(String sql, @Nullable Object... values) {
    try (Statement statement = run(sql, values)) {
      while (statement.getMoreResults() || statement.getLargeUpdateCount() != -1) {
        // Reading every result brings out an error in a script's later statements.
      }
    } catch (SQLException e) {
      throw failure(sql, e);
    }
    afterEach.run();
  }

  /** The rows of a query by column label, with the values that JDBC's getObject gives. */
  public synchronized List<Map<String, Object>> rows(String sql, @Nullable Object... values) {
    return list(
        sql,
        values,
        result -> {
          var row = new LinkedHashMap<String, Object>();
          for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
            row.put(result.getMetaData().getColumnLabel(i), result.getObject(i));
          }
          return row;
        });
  }

  /** The first column of a query, as text. */
  public synchronized List<String> strings(String sql, @Nullable Object... values) {
    return list(sql, values, result -> result.getString(1));
  }

  /** The first value of a query, as a number. */
  public long number(String sql, @Nullable Object... values) {
    return Long.parseLong(strings(sql, values).get(0));
  }

  /** Another connection as root, for the caller to close. */
  public Connection connect() {
    return unchecked(opener::open);
  }

  /** Another session in the same database. */
  public SqlSession newSession() {
    return new SqlSession(opener, afterEach);
  }

  @Override
  public synchronized void close() {
    if (connection != null) {
      try {
        connection.close();
      } catch (SQLException e) {
        throw failure("close", e);
      }
    }
  }

  private interface Opener {
    Connection open() throws SQLException;
  }

  private interface RowReader<T> {
    T read(ResultSet result) throws SQLException;
  }

  private <T> List<T> list(String sql, @Nullable Object[] values, RowReader<T> reader) {
    try (Statement statement = run(sql, values);
        ResultSet result = statement.getResultSet()) {
      var rows = new ArrayList<T>();
      while (result.next()) {
        rows.add(reader.read(result));
      }
      return rows;
    } catch (SQLException e) {
      throw failure(sql, e);
    }
  }

  private Statement run(String sql, @Nullable Object[] values) throws SQLException {
    if (connection == null || connection.isClosed()) {
      connection = opener.open();
    }
    if (values.length == 0) {
      Statement statement = connection.createStatement();
      statement.setEscapeProcessing(false);
      statement.execute(sql);
      return statement;
    }
    PreparedStatement statement = connection.prepareStatement(sql);
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
    statement.execute();
    return statement;
  }

  private static IllegalStateException failure(String sql, SQLException cause) {
    return new IllegalStateException("%s, in: %.500s".formatted(cause.getMessage(), sql), cause);
  }
}
