package io.searchsync.source;

import io.searchsync.config.ConfigFile;
import io.searchsync.config.MysqlSettings;
import io.searchsync.schema.catalog.Table;
import io.searchsync.schema.catalog.TableName;
import io.searchsync.schema.document.DocumentModel;
import io.searchsync.schema.model.Cascade;
import io.searchsync.schema.model.Watch;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** The settings and grants that the clock and capture rely on. Changes nothing on the server. */
@Component
public class ServerChecks {
  private static final Set<String> UTC_NAMES =
      Set.of("UTC", "GMT", "+00:00", "-00:00", "ETC/UTC", "ETC/GMT", "UNIVERSAL", "ZULU");

  private final ConfigFile config;
  private final MysqlSettings settings;
  private final boolean stateApart;

  public ServerChecks(ConfigFile config) {
    this.config = config;
    this.settings = config.settings().mysql();
    stateApart = config.settings().state().apart();
  }

  /** Every problem with the server and the account, each with its cure. */
  public List<String> problems(Connection connection) throws SQLException {
    Map<String, String> variables = variables(connection);
    var problems = new ArrayList<>(settingProblems(connection, variables));
    var account = new AccountChecks(config, settings.login(), connection);
    if ("ON".equals(variables.get("log_bin"))) {
      account.binlogProblem().ifPresent(problems::add);
      if (!stateApart) {
        problems.addAll(hidden(account, Stream.of(settings.controlSchema())));
      }
    }
    account.databaseProblem(settings.database()).ifPresent(problems::add);
    if (stateApart && Replication.of(connection).hidden()) {
      problems.add(account.mayNotSeeReplication());
    }
    // A read-only server is the wrong one, whatever may be written there.
    if (!stateApart && "OFF".equals(variables.get("read_only"))) {
      problems.addAll(new StateChecks(config, settings.login(), connection).problems());
    }
    return problems;
  }

  /** Why the server cannot be read without writing to it. Empty if it can. */
  public static Optional<String> whyNotFenced(Connection connection) throws SQLException {
    return Optional.ofNullable(Variables.global(connection, "gtid_mode").get("gtid_mode"))
        .filter(mode -> !mode.equals("ON"))
        .map(
            mode ->
                "gtid_mode=%s, so only a commit of searchsync's own can tell when a read shows what the binlog has sent"
                    .formatted(mode));
  }

  /** The problems that can arise while the service runs. */
  public List<String> settingProblems(Connection connection) throws SQLException {
    return settingProblems(connection, variables(connection));
  }

  /**
   * Problems that only this definition has: databases or tables that are filtered out, and DATETIME
   * columns of unknown zone.
   */
  public List<String> problems(Connection connection, DocumentModel model) throws SQLException {
    var problems = new ArrayList<String>();
    Set<TableName> tables = tablesOf(model);
    if ("ON".equals(variables(connection).get("log_bin"))) {
      problems.addAll(
          hidden(
              new AccountChecks(config, settings.login(), connection),
              tables.stream().map(TableName::database)));
    }
    if (stateApart) {
      problems.addAll(Replication.of(connection).filterProblems(settings.login(), tables));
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

  /** Every table whose changes matter to the model. */
  static Set<TableName> tablesOf(DocumentModel model) {
    return Stream.concat(
            model.watches().stream().map(Watch::table),
            model.cascades().stream().map(Cascade::parent))
        .map(Table::name)
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  private List<String> settingProblems(Connection connection, Map<String, String> variables)
      throws SQLException {
    var problems = new ArrayList<String>();
    BiConsumer<String, String> refuse =
        (name, why) ->
            problems.add(
                "MySQL at %s has %s=%s, so %s"
                    .formatted(settings.login().address(), name, variables.get(name), why));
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
    Replication replication = Replication.of(connection);
    if (stateApart) {
      whyNotFenced(connection)
          .map(
              why ->
                  "MySQL at %s has %s. Switch GTIDs on (gtid_mode=ON and enforce_gtid_consistency=ON, which MySQL can do online), or set state.store to source on the primary, with a write grant on the control schema."
                      .formatted(settings.login().address(), why))
          .ifPresent(problems::add);
    }
    if (!stateApart && "OFF".equals(variables.get("binlog_order_commits"))) {
      refuse.accept(
          "binlog_order_commits",
          "a read can miss a change that the binlog has already shown. "
              + set(variables, "binlog_order_commits = ON")
              + ".");
    }
    if (!stateApart && !"OFF".equals(variables.get("read_only"))) {
      refuse.accept(
          "read_only",
          "searchsync cannot keep its clock there. Set state.store to embedded, and it only reads. Or point mysql.host at the primary"
              + (replication.configured()
                  ? ": this server is a replica."
                  : ", or run SET GLOBAL read_only = OFF."));
    }
    String logsReplicated =
        variables.containsKey("log_replica_updates") ? "log_replica_updates" : "log_slave_updates";
    if ("OFF".equals(variables.get(logsReplicated)) && replication.applying()) {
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
        .formatted(settings.login().address(), database, database);
  }

  private static Map<String, String> variables(Connection connection) throws SQLException {
    return Variables.global(
        connection,
        "log_bin",
        "binlog_format",
        "binlog_row_image",
        "binlog_order_commits",
        "read_only",
        "time_zone",
        "system_time_zone",
        "log_replica_updates",
        "log_slave_updates",
        "persisted_globals_load");
  }
}
