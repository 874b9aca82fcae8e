package io.searchsync.source;

import io.searchsync.config.ConfigFile;
import io.searchsync.config.MysqlLogin;
import io.searchsync.schema.catalog.TableName;
import io.searchsync.schema.document.DocumentModel;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What the replica that loads and passes scan must offer. Changes nothing there. */
public final class ReplicaChecks {
  private final ConfigFile config;
  private final MysqlLogin login;
  private final Connection connection;

  public ReplicaChecks(ConfigFile config, MysqlLogin login, Connection connection) {
    this.config = config;
    this.login = login;
    this.connection = connection;
  }

  /** Every problem with the server and the account, each with its cure. */
  public List<String> problems() throws SQLException {
    var account = new AccountChecks(config, login, connection);
    var problems = new ArrayList<>(problems(Replication.of(connection), Set.of()));
    account.databaseProblem(config.settings().mysql().database()).ifPresent(problems::add);
    if (!config.settings().state().apart()
        && new Account(connection).tryOut("SELECT 1 FROM " + clock().quoted())
            == Account.Outcome.DENIED) {
      account.databaseProblem(clock().database()).ifPresent(problems::add);
    }
    return problems;
  }

  /** The problems that only this definition has. */
  public List<String> problems(DocumentModel model) throws SQLException {
    return Replication.of(connection).filterProblems(login, ServerChecks.tablesOf(model));
  }

  /** The problems that can arise while the service runs. */
  List<String> problems(Replication replication, Set<TableName> used) throws SQLException {
    if (replication.hidden()) {
      return List.of(new AccountChecks(config, login, connection).mayNotSeeReplication());
    }
    var problems = new ArrayList<>(replication.filterProblems(login, used));
    if (!config.settings().state().apart()) {
      problems.addAll(replication.filterProblems(login, Set.of(clock())));
      disorder().ifPresent(problems::add);
    }
    return problems;
  }

  private TableName clock() {
    return new TableName(config.settings().mysql().controlSchema(), "clock");
  }

  /** The clock's row stands for all before it only if commits keep their order. */
  private Optional<String> disorder() throws SQLException {
    Map<String, String> variables =
        Variables.global(
            connection,
            "slave_parallel_workers",
            "slave_preserve_commit_order",
            "replica_parallel_workers",
            "replica_preserve_commit_order");
    String role = variables.containsKey("replica_parallel_workers") ? "replica" : "slave";
    return "OFF".equals(variables.get(role + "_preserve_commit_order"))
            && Integer.parseInt(variables.getOrDefault(role + "_parallel_workers", "0")) > 1
        ? Optional.of(
            "MySQL at %s has %2$s_preserve_commit_order=OFF, so a scan there can miss changes from before its tick. Stop its replication, set %2$s_preserve_commit_order to ON, and start it again."
                .formatted(login.address(), role))
        : Optional.empty();
  }
}
