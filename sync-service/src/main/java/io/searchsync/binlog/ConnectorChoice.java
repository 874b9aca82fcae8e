package io.searchsync.binlog;

import io.searchsync.base.Failures;
import io.searchsync.config.MysqlLogin;
import io.searchsync.source.Flavor;
import io.searchsync.source.Mysql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Locale;

/** Which of Debezium's connectors suits the server, and that connector's word for the TLS mode. */
record ConnectorChoice(Class<?> connector, String sslMode) {
  static ConnectorChoice of(Mysql mysql) {
    MysqlLogin.SslMode mode = mysql.login().effectiveSslMode();
    try (Connection connection = mysql.connect()) {
      if (Flavor.of(connection) == Flavor.MYSQL) {
        return new ConnectorChoice(
            DebeziumHooks.ForMySql.class, mode.name().toLowerCase(Locale.ROOT));
      }
      return new ConnectorChoice(
          DebeziumHooks.ForMariaDb.class,
          switch (mode) {
            case DISABLED -> "disable";
            case PREFERRED -> isEncrypted(connection) ? "trust" : "disable";
            case REQUIRED -> "trust";
            case VERIFY_CA -> "verify-ca";
            case VERIFY_IDENTITY -> "verify-full";
          });
    } catch (SQLException e) {
      throw new Failures.Explained("MySQL binlog: " + Failures.describe(e), e);
    }
  }

  private static boolean isEncrypted(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet cipher = statement.executeQuery("SHOW SESSION STATUS LIKE 'Ssl_cipher'")) {
      return cipher.next() && !cipher.getString(2).isEmpty();
    }
  }
}
