package io.searchsync.source;

import com.mysql.cj.NativeSession;
import com.mysql.cj.exceptions.CJException;
import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.protocol.a.NativeConstants;
import com.mysql.cj.protocol.a.NativeConstants.IntegerDataType;
import com.mysql.cj.protocol.a.NativeConstants.StringLengthDataType;
import com.mysql.cj.protocol.a.NativePacketPayload;
import com.mysql.cj.protocol.a.NativeProtocol;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * How far back the binlog reaches. A managed service purges by rules that no variable shows, so the
 * oldest file is asked when it was begun. For one thread.
 */
public final class BinlogRetention {

  private static final int STOP_AT_THE_END = 1;

  /** A reader with this id throws off no replica. */
  private static final int NO_SERVER_ID = 0;

  private final Mysql mysql;
  private String oldestFile = "";
  private long oldestBegan;

  public BinlogRetention(Mysql mysql) {
    this.mysql = mysql;
  }

  /** Until the server has purged a file there is only its setting to go by, where 0 is for ever. */
  public long seconds(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      String file = firstValue(statement, "SHOW BINARY LOGS");
      if (file.matches(".*\\.0*1")) {
        return Binlog.retentionSetting(connection);
      }
      if (!file.equals(oldestFile)) {
        oldestBegan = began(file);
        oldestFile = file;
      }
      return Math.max(
          1, Long.parseLong(firstValue(statement, "SELECT UNIX_TIMESTAMP()")) - oldestBegan);
    }
  }

  private static String firstValue(Statement statement, String query) throws SQLException {
    try (ResultSet rows = statement.executeQuery(query)) {
      rows.next();
      return rows.getString(1);
    }
  }

  /**
   * In epoch seconds. No statement shows the time of an event, so the file is asked for as a
   * replica would, over the driver's connection with its login and TLS.
   */
  private long began(String file) throws SQLException {
    Connection connection = mysql.connect();
    try {
      connection
          .createStatement()
          .execute(
              "SET @master_binlog_checksum = @@global.binlog_checksum, @source_binlog_checksum = @@global.binlog_checksum");
      var request = new NativePacketPayload(64);
      request.writeInteger(IntegerDataType.INT1, NativeConstants.COM_BINLOG_DUMP);
      request.writeInteger(IntegerDataType.INT4, Flavor.FIRST_EVENT);
      request.writeInteger(IntegerDataType.INT2, STOP_AT_THE_END);
      request.writeInteger(IntegerDataType.INT4, NO_SERVER_ID);
      request.writeBytes(StringLengthDataType.STRING_FIXED, file.getBytes(StandardCharsets.UTF_8));
      NativeProtocol protocol =
          ((NativeSession) connection.unwrap(JdbcConnection.class).getSession()).getProtocol();
      protocol.sendCommand(request, false, 0); // Its answer only repeats the file's name.
      NativePacketPayload event = protocol.checkErrorMessage();
      event.setPosition(1);
      return event.readInteger(IntegerDataType.INT4);
    } catch (CJException e) {
      throw new SQLException(e);
    } finally {
      connection.abort(Runnable::run); // The server is still sending.
    }
  }
}
