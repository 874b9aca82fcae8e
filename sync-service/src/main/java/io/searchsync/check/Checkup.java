package io.searchsync.check;

import io.searchsync.base.Failures;
import io.searchsync.config.BadInputException;
import io.searchsync.config.ConfigFile;
import io.searchsync.config.DefinitionFolder;
import io.searchsync.config.MysqlLogin;
import io.searchsync.config.StateSettings;
import io.searchsync.kafka.KafkaCluster;
import io.searchsync.schema.catalog.Catalog;
import io.searchsync.schema.definition.Definition;
import io.searchsync.schema.document.DocumentModel;
import io.searchsync.source.Mysql;
import io.searchsync.source.ReplicaChecks;
import io.searchsync.source.Replication;
import io.searchsync.source.ServerChecks;
import io.searchsync.source.StateChecks;
import io.searchsync.trial.Sample;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Everything that can be verified without changing anything. A failure hides only what needs it.
 */
public final class Checkup {
  private static final Duration LONGEST_READ = Duration.ofMinutes(10);

  private final ConfigFile config;
  private final Diagnosis found;
  private final Map<Definition, Sample> samples = new HashMap<>();

  private Checkup(ConfigFile config, Diagnosis found) {
    this.config = config;
    this.found = found;
  }

  /**
   * @param wanted names, files or folders of definitions; none means all
   * @param offline whether to leave out all that needs a server or a secret
   */
  public static Diagnosis of(Supplier<ConfigFile> loader, List<String> wanted, boolean offline) {
    var found = new Diagnosis();
    found
        .attempt(loader::get)
        .map(config -> new Checkup(config, found))
        .ifPresent(
            checkup -> {
              if (offline) {
                checkup.runOffline(wanted);
              } else {
                checkup.run(wanted);
              }
            });
    return found;
  }

  private void runOffline(List<String> wanted) {
    definitions(wanted)
        .forEach(
            definition ->
                found
                    .passed()
                    .add(
                        "Index %s: keys and SQL. No table, column or mapping was tried."
                            .formatted(definition.name())));
    // Or a wrong path would pass for a clean folder.
    found.problems().addAll(found.advice());
    found.advice().clear();
  }

  private void run(List<String> wanted) {
    if (found.attempt(config::settings).isEmpty()) {
      var unused = definitions(wanted);
      return;
    }
    // Loading the two clients is most of the time that a check takes, so they load side by side.
    var ofCluster = new Diagnosis();
    var connecting =
        CompletableFuture.supplyAsync(() -> ofCluster.attempt(() -> new ClusterCheck(config)));
    List<Definition> definitions = definitions(wanted);
    found.attempt(() -> checkMysql(definitions));
    found.attempt(this::checkState);
    config
        .settings()
        .mysql()
        .replicaLogin()
        .ifPresent(login -> found.attempt(() -> checkReplica(login)));
    Optional<ClusterCheck> cluster = connecting.join();
    found.problems().addAll(ofCluster.problems());
    cluster.ifPresent(connected -> checkCluster(connected, definitions));
    if (!config.settings().kafka().embedded()) {
      found.attempt(this::checkKafka);
    }
  }

  private List<Definition> definitions(List<String> wanted) {
    var folder = new DefinitionFolder(config);
    var names = new ArrayList<String>();
    if (wanted.isEmpty()) {
      names.addAll(files(folder));
    }
    for (String argument : wanted) {
      found.attempt(
          () -> names.addAll(folder.other(argument).map(this::files).orElse(List.of(argument))));
    }
    return names.stream().flatMap(name -> found.attempt(() -> folder.find(name)).stream()).toList();
  }

  private List<String> files(DefinitionFolder folder) {
    Optional<List<String>> files =
        found.attempt(() -> folder.files().values().stream().map(Path::toString).toList());
    if (files.filter(List::isEmpty).isPresent() && found.problems().isEmpty()) {
      found
          .advice()
          .add(
              "%s holds no definition. Write one with: searchsync init TABLE"
                  .formatted(folder.path()));
    }
    return files.orElse(List.of());
  }

  private boolean checkMysql(List<Definition> definitions) throws SQLException {
    var mysql = new Mysql(config);
    var checks = new ServerChecks(config);
    try (Connection connection = mysql.connectNow()) {
      report(
          "MySQL %s at %s: settings and grants"
              .formatted(
                  connection.getMetaData().getDatabaseProductVersion(), mysql.login().address()),
          checks.problems(connection));
      if (config.settings().state().apart()) {
        checkReplication(mysql.login(), connection, "source");
      }
      // A join with no index can take its time.
      connection.setNetworkTimeout(Runnable::run, (int) LONGEST_READ.toMillis());
      for (Definition definition : definitions) {
        found.attempt(
            () -> {
              DocumentModel model = mysql.bind(definition, connection);

              report(
                  "Index %s: tables and columns".formatted(definition.name()),
                  checks.problems(connection, model));
              var advice =
                  new TableAdvice(model, new Catalog(connection, mysql.settings().database()));
              found.advice().addAll(advice.all());
              found.advice().addAll(MappingAdvice.of(model, advice.rows(model.watches().get(0))));
              samples.put(definition, Sample.read(connection, model));
              found.passed().add("Index %s: queries".formatted(definition.name()));
              return model;
            });
      }
    }
    return true;
  }

  /** A replica that is stopped or behind does not keep the service from starting. */
  private void checkReplication(MysqlLogin login, Connection connection, String use)
      throws SQLException {
    Replication replication = Replication.of(connection);
    if (!replication.channels().isEmpty()) {
      String server = "MySQL at %s, the %s, is a replica".formatted(login.address(), use);
      replication
          .whyStopped()
          .ifPresentOrElse(
              why ->
                  found
                      .advice()
                      .add(
                          "%s, and %s. Run START REPLICA there, or RESET REPLICA ALL if it has become the primary."
                              .formatted(server, why)),
              () ->
                  found
                      .passed()
                      .add("%s, %d s behind".formatted(server, replication.lagMillis() / 1000)));
    } else if (!replication.configured() && !login.key().equals("mysql")) {
      found
          .advice()
          .add(
              "MySQL at %s, the %s, replicates nothing that it shows. Scans wait until it has the source's changes."
                  .formatted(login.address(), use));
    }
  }

  /** On the source, the state is checked with it. */
  private boolean checkState() throws SQLException {
    StateSettings state = config.settings().state();
    if (state.effectiveStore() == StateSettings.Store.MYSQL) {
      MysqlLogin login = state.login().orElseThrow();
      try (Connection connection = new Mysql(config, login).connectNow()) {
        report(
            "State on MySQL at %s: settings and grants".formatted(login.address()),
            new StateChecks(config, login, connection).problems());
      }
    } else if (state.apart()) {
      found
          .passed()
          .add("State embedded in %s: nothing is written to MySQL".formatted(config.dataDir()));
    }
    return true;
  }

  private boolean checkReplica(MysqlLogin login) throws SQLException {
    try (Connection connection = new Mysql(config, login).connectNow()) {
      var checks = new ReplicaChecks(config, login, connection);
      var problems = new ArrayList<>(checks.problems());
      for (Sample sample : samples.values()) {
        problems.addAll(checks.problems(sample.model()));
      }
      report("MySQL at %s, for scans: settings and grants".formatted(login.address()), problems);
      checkReplication(login, connection, "server for scans");
    }
    return true;
  }

  private void checkCluster(ClusterCheck cluster, List<Definition> definitions) {
    try (cluster) {
      found
          .passed()
          .add(
              "Elasticsearch at %s: connection and login"
                  .formatted(config.settings().elasticsearch().url().get(0)));
      for (Definition definition : definitions) {
        found.attempt(() -> found.problems().addAll(cluster.nameProblems(definition)));
        found
            .attempt(() -> cluster.trial(definition, samples.get(definition)))
            .ifPresent(
                outcome -> {
                  found.advice().addAll(outcome.warnings());
                  report(
                      "Index %s: settings, mappings and analyzers%s"
                          .formatted(
                              definition.name(),
                              samples.containsKey(definition)
                                  ? ", with real documents and its checks"
                                  : ""),
                      outcome.problems());
                });
      }
    }
  }

  private boolean checkKafka() {
    String servers = String.join(",", config.settings().kafka().bootstrapServers());
    try (KafkaCluster kafka = KafkaCluster.external(config)) {
      var unused = kafka.connect();
    } catch (BadInputException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new BadInputException(
          "%s: no answer from Kafka at %s (%s). Check the address and kafka.properties, and that it runs."
              .formatted(
                  config.place("kafka.bootstrap-servers"), servers, Failures.rootMessage(e)));
    }
    return found.passed().add("Kafka at %s: connection and login".formatted(servers));
  }

  private void report(String subject, List<String> problems) {
    if (problems.isEmpty()) {
      found.passed().add(subject);
    }
    found.problems().addAll(problems);
  }
}
