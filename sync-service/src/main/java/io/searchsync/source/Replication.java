package io.searchsync.source;

import io.searchsync.config.MysqlLogin;
import io.searchsync.control.Position;
import io.searchsync.schema.catalog.TableName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;

/**
 * How a server takes changes from others, at one moment.
 *
 * @param channels empty on a primary, and where they are hidden
 * @param hidden whether it seems to be a replica, whose channels the account may not see
 * @param configured whether it has a channel, be it stopped or hidden
 * @param applying whether one of them applies changes
 * @param writable whether applications can write to it too
 */
public record Replication(
    List<Channel> channels,
    boolean hidden,
    boolean configured,
    boolean applying,
    boolean writable) {
  /**
   * @param from the server that it replicates
   * @param error the number of the error that has stopped a thread, or 0
   * @param received the GTIDs that have arrived, or empty text if it goes by positions
   * @param receivedUpTo in the binlog of {@code from}
   * @param appliedUpTo likewise
   */
  record Channel(
      String from,
      boolean receiving,
      boolean applying,
      int error,
      boolean applierFailed,
      long lagSeconds,
      String received,
      Position receivedUpTo,
      Position appliedUpTo,
      ReplicationFilter filter) {

    boolean runs() {
      return receiving && applying;
    }

    /** Never the error's text, which quotes the user's rows. */
    String whyStopped() {
      return "it does not %s changes from %s%s"
          .formatted(
              receiving ? "apply" : "receive",
              from,
              error == 0 ? "" : " (error %d)".formatted(error));
    }
  }

  public static Replication of(Connection connection) throws SQLException {
    Flavor flavor = Flavor.of(connection);
    boolean writable = !Variables.readOnly(connection);
    var channels = new ArrayList<Channel>();
    try (Statement statement = connection.createStatement();
        ResultSet rows =
            flavor == Flavor.MARIADB
                ? statement.executeQuery("SHOW ALL SLAVES STATUS")
                : Binlog.show(statement, "REPLICA STATUS", "SLAVE STATUS")) {
      while (rows.next()) {
        channels.add(channel(columns(rows)));
      }
    } catch (SQLException e) {
      if (!Account.denied(e)) {
        throw e;
      }
      return guess(connection, flavor, writable);
    }
    return new Replication(
        channels,
        false,
        !channels.isEmpty(),
        channels.stream().anyMatch(Channel::applying),
        writable);
  }

  /** MariaDB shows its channels only to a privilege that a primary's account need not have. */
  private static Replication guess(Connection connection, Flavor flavor, boolean writable)
      throws SQLException {
    if (flavor == Flavor.MYSQL) {
      return new Replication(
          List.of(), false, false, false, writable); // The missing grant is a problem of its own.
    }
    boolean applying =
        !"0"
            .equals(
                Variables.of(connection, "GLOBAL STATUS LIKE 'Slaves_running'")
                    .get("Slaves_running"));
    boolean configured = applying || !Flavor.value(connection, "@@gtid_slave_pos").isEmpty();
    return new Replication(
        List.of(), applying || (configured && !writable), configured, applying, writable);
  }

  /** Under the names that MySQL has for them today. */
  private static UnaryOperator<String> columns(ResultSet row) throws SQLException {
    var values = new HashMap<String, String>();
    for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
      values.put(
          row.getMetaData()
              .getColumnLabel(i)
              .replace("Master", "Source")
              .replace("Slave", "Replica"),
          Objects.toString(row.getString(i), ""));
    }
    return name -> values.getOrDefault(name, "");
  }

  private static Channel channel(UnaryOperator<String> status) {
    ToLongFunction<String> number = name -> Long.parseLong("0" + status.apply(name));
    return new Channel(
        status.apply("Source_Host") + ":" + status.apply("Source_Port"),
        status.apply("Replica_IO_Running").equals("Yes"),
        status.apply("Replica_SQL_Running").equals("Yes"),
        (int) Math.max(number.applyAsLong("Last_IO_Errno"), number.applyAsLong("Last_SQL_Errno")),
        number.applyAsLong("Last_SQL_Errno") != 0,
        number.applyAsLong("Seconds_Behind_Source"),
        status.apply("Retrieved_Gtid_Set"),
        new Position(status.apply("Source_Log_File"), number.applyAsLong("Read_Source_Log_Pos")),
        new Position(
            status.apply("Relay_Source_Log_File"), number.applyAsLong("Exec_Source_Log_Pos")),
        ReplicationFilter.of(status));
  }

  /** Of the channel that is furthest behind, by the server's own count. */
  public long lagMillis() {
    return 1000 * channels.stream().mapToLong(Channel::lagSeconds).max().orElse(0);
  }

  /** Whether a channel is at work, or has broken down rather than been stopped. */
  boolean inUse() {
    return applying
        || channels.stream().anyMatch(channel -> channel.receiving() || channel.applierFailed());
  }

  /** Empty if every channel runs. */
  public Optional<String> whyStopped() {
    return channels.stream()
        .filter(channel -> !channel.runs())
        .findFirst()
        .map(Channel::whyStopped);
  }

  /** A transaction that is filtered out keeps its GTID, so nothing else would show the gap. */
  public List<String> filterProblems(MysqlLogin server, Collection<TableName> tables) {
    return tables.stream()
        .filter(this::filtersOut)
        .map(
            table ->
                "MySQL at %s is a replica whose filters keep out the changes to %s. Point %s.host at a server that has them, or take the filter away and copy the table there again."
                    .formatted(server.address(), table, server.key()))
        .toList();
  }

  /** On a server that takes writes, a table that no channel is for is its own. */
  private boolean filtersOut(TableName table) {
    List<ReplicationFilter.Verdict> verdicts =
        channels.stream().map(channel -> channel.filter().on(table)).toList();
    return verdicts.contains(ReplicationFilter.Verdict.LEFT_OUT)
        || (!writable
            && !verdicts.isEmpty()
            && !verdicts.contains(ReplicationFilter.Verdict.PASSES));
  }
}
