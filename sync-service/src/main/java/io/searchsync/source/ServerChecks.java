package io.searchsync.source;

import io.searchsync.config.ConfigFile;
import io.searchsync.config.MysqlSettings;
import io.searchsync.schema.catalog.Table;
import io.searchsync.schema.document.DocumentModel;
import io.searchsync.schema.model.Cascade;
import io.searchsync.schema.model.Watch;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** The settings and grants that the clock and capture rely on. Changes nothing on the server. */
@Component
public class ServerChecks {
  private static final Set<String> UTC_NAMES =
      Set.of("UTC", "GMT", "+00:00", "-00:00", "ETC/UTC", "ETC/GMT", "UNIVERSAL", "ZULU");
  private static final Set<Integer> ACCESS_DENIED = Set.of(1044, 1142, 1227);

  private final ConfigFile config;
  private final MysqlSettings settings;

  public ServerChecks(ConfigFile config) {
    this.config = config;
    this.settings = config.settings().mysql();
  }

  /** Every problem with the server and the account, each with its cure. */
  public List<String> problems(Connection connection) throws SQLException {
    Map<String, String> variables = variables(connection);
    var problems = new ArrayList<>(settingProblems(connection, variables));
    var account = new AccountChecks(config, connection);
    if ("ON".equals(variables.get("log_bin"))) {
      account.binlogProblem().ifPresent(problems::add);
      problems.addAll(hidden(account, Stream.of(settings.controlSchema())));
    }
    account.databaseProblem().ifPresent(problems::add);
    // A read-only server is the wrong one, whatever may be written there.
    if ("OFF".equals(variables.get("read_only"))) {
      account.controlSchemaProblem().ifPresent(problems::add);
    }
    return problems;
  }

  /** The problems that can arise while the service runs. */
  public List<String> settingProblems(Connection connection) throws SQLException {
    return settingProblems(connection, variables(connection));
  }

  /**
   * Problems that only this definition has: hidden databases, and DATETIME columns of unknown zone.
   */
  public List<String> problems(Connection connection, DocumentModel model) throws SQLException {
    var problems = new ArrayList<String>();
    if ("ON".equals(variables(connection).get("log_bin"))) {
      Stream<Table> tables =
          Stream.concat(
              model.watches().stream().map(Watch::table),
              model.cascades().stream().map(Cascade::parent));
      problems.addAll(
          hidden(
              new AccountChecks(config, connection), tables.map(table -> table.name().database())));
    }
    zoneProblem(connection, model).ifPresent(problems::add);
    return problems;
  }

  /** Says so if the model depends on the time zone and nothing tells which that is. */
  public Optional<String> zoneProblem(Connection connection, DocumentModel model)
      throws SQLException {
    Map<String, String> variables = variables(connection);
    String zone = variables.getOrDefault("time_zone", "");
    zone = zone.equals("SYSTEM") ? variables.getOrDefault("system_time_zone", "") : zone;
    if (settings.timeZone() != null
        || UTC_NAMES.contains(zone.toUpperCase(Locale.ROOT))
        || !model.dependsOnTimeZone()) {
      return Optional.empty();
    }
    return Optional.of(
        "%s is missing. Index %s uses a DATETIME column, or SQL that depends on the zone, and MySQL is on %s, not UTC. Set it to the zone that those values are in, such as Asia/Shanghai."
            .formatted(config.place("mysql.time-zone"), model.definition().name(), zone));
  }

  /** For a failure to create or write the control schema. */
  public String controlGrantCure(Connection connection) throws SQLException {
    return new AccountChecks(config, connection).controlGrantCure();
  }

  public static boolean denied(SQLException failure) {
    return ACCESS_DENIED.contains(failure.getErrorCode());
  }

  private List<String> settingProblems(Connection connection, Map<String, String> variables)
      throws SQLException {
    var problems = new ArrayList<String>();
    BiConsumer<String, String> refuse =
        (name, why) ->
            problems.add(
                "MySQL at %s has %s=%s, so %s"
                    .formatted(settings.address(), name, variables.get(name), why));
    if (!"ON".equals(variables.get("log_bin"))) {
      refuse.accept("log_bin", "it keeps no record of changes. Start it with --log-bin.");
    }
    if (!"ROW".equals(variables.get("binlog_format"))) {
      refuse.accept(
          "binlog_format",
          "its binlog does not say which rows changed. "
              + set(variables, "binlog_format = 'ROW'")
              + " and reconnect your applications.");
    }
    if (!"FULL".equals(variables.get("binlog_row_image"))) {
      refuse.accept(
          "binlog_row_image",
          "its binlog leaves out the columns that lead to documents. "
              + set(variables, "binlog_row_image = 'FULL'")
              + " and reconnect your applications.");
    }
    if ("OFF".equals(variables.get("binlog_order_commits"))) {
      refuse.accept(
          "binlog_order_commits",
          "a read can miss a change that the binlog has already shown. "
              + set(variables, "binlog_order_commits = ON")
              + ".");
    }
    if (!"OFF".equals(variables.get("read_only"))) {
      refuse.accept(
          "read_only",
          "searchsync cannot keep its clock there. Point mysql.host at the primary"
              + (Binlog.replication(connection) == Binlog.Replication.NONE
                  ? ", or run SET GLOBAL read_only = OFF."
                  : ": this server is a replica."));
    }
    String logsReplicated =
        variables.containsKey("log_replica_updates") ? "log_replica_updates" : "log_slave_updates";
    if ("OFF".equals(variables.get(logsReplicated))
        && Binlog.replication(connection) == Binlog.Replication.APPLYING) {
      refuse.accept(
          logsReplicated,
          "the changes that it replicates never reach its binlog. Point mysql.host at the primary, or restart this server with that setting on. If it has become the primary, stop its replication.");
    }
    return problems;
  }

  /** MySQL 5.7 and MariaDB have no SET PERSIST. */
  private static String set(Map<String, String> variables, String assignment) {
    return variables.containsKey("persisted_globals_load")
        ? "Run SET PERSIST " + assignment
        : "Put that right in the server's option file, run SET GLOBAL " + assignment;
  }

  private List<String> hidden(AccountChecks account, Stream<String> databases) throws SQLException {
    Optional<Binlog.Head> head = account.binlogHead();
    return databases
        .distinct()
        .filter(database -> head.isPresent() && !head.get().logs(database))
        .map(this::hidden)
        .toList();
  }

  private String hidden(String database) {
    return "MySQL at %s keeps the database %s out of its binlog, so searchsync cannot see its changes. Restart MySQL with binlog-do-db=%s added, or without the binlog-ignore-db that names it."
        .formatted(settings.address(), database, database);
  }

  private static Map<String, String> variables(Connection connection) throws SQLException {
    var variables = new HashMap<String, String>();
    try (Statement statement = connection.createStatement();
        ResultSet rows =
            statement.executeQuery(
                """
        SHOW GLOBAL VARIABLES WHERE Variable_name IN ('log_bin', 'binlog_format', 'binlog_row_image',
          'binlog_order_commits', 'read_only', 'time_zone', 'system_time_zone',
                  'log_replica_updates', 'log_slave_updates', 'persisted_globals_load')""")) {
      while (rows.next()) {
        variables.put(rows.getString(1), rows.getString(2));
      }
    }
    return variables;
  }
}
