package io.searchsync.source;

import io.searchsync.base.Failures;
import io.searchsync.base.Ticker;
import io.searchsync.config.ConfigFile;
import io.searchsync.config.MysqlLogin;
import io.searchsync.control.Gtids;
import io.searchsync.control.UsedTables;
import io.searchsync.schema.catalog.TableName;
import io.searchsync.schema.document.DocumentModel;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** The server that {@code mysql.replica} names, if any, and whether it is fit to be scanned. */
@Component
public class ScanReplica implements AutoCloseable {
  /** Half the age at which the writer stops trusting a snapshot, which counts from its mark. */
  static final Duration MOST_BEHIND = Duration.ofSeconds(30);

  /** Beyond that many, the lag reads too low for a while as the replica catches up. */
  private static final int MOST_LACKING = 1000;

  private record Server(MysqlLogin login, Pools pools) {}

  /** What the replica had executed when it was first looked at in an era. */
  private record Had(long era, long sinceNanos, Gtids transactions) {}

  private final ConfigFile config;
  private final Timeline timeline;
  private final Pools source;
  private final UsedTables tables;
  private final Ticker ticker;
  private final @Nullable Server server;

  /** The marks that it was found to lack, oldest first. Belongs to the thread that looks. */
  private final Deque<Timeline.Mark> lacking = new ArrayDeque<>();

  /** Likewise. */
  private @Nullable Had had;

  /** The era in which the source was seen to have all of that. */
  private volatile @Nullable Long agreedInEra;

  private volatile @Nullable ServerStatus standing;

  ScanReplica(
      ConfigFile config, Timeline timeline, Pools source, UsedTables tables, Ticker ticker) {
    this.config = config;
    this.timeline = timeline;
    this.source = source;
    this.tables = tables;
    this.ticker = ticker;
    server =
        config
            .settings()
            .mysql()
            .replicaLogin()
            .map(login -> new Server(login, new Pools(new Mysql(config, login), config.settings())))
            .orElse(null);
  }

  /** Empty if none is named. */
  Optional<Pools> pools() {
    return Optional.ofNullable(server).map(Server::pools);
  }

  /** As of the last {@link #look}. */
  public Optional<ServerStatus> standing() {
    return Optional.ofNullable(standing);
  }

  boolean hasProblem() {
    return standing().map(ServerStatus::problem).isPresent();
  }

  boolean isFitIn(long era) {
    return !hasProblem() && Objects.equals(agreedInEra, era);
  }

  /** What keeps this definition from being scanned there, as far as that can be asked. */
  public List<String> problems(DocumentModel model) {
    if (server == null || hasProblem()) {
      return List.of();
    }
    try {
      return server
          .pools()
          .ask(connection -> new ReplicaChecks(config, server.login(), connection).problems(model));
    } catch (Failures.Explained away) {
      return List.of(); // Scans pause until it has been looked at.
    }
  }

  /** Finds out how it stands. For one thread, every second or two. */
  public void look() {
    if (server == null) {
      return;
    }
    Set<TableName> used =
        tables.all().stream().map(UsedTables.Entry::table).collect(Collectors.toSet());
    Timeline.Mark now = timeline.mark(false);
    lacking.removeIf(mark -> mark.era() != now.era());
    if (lacking.size() < MOST_LACKING) {
      lacking.add(now);
    }
    try {
      standing =
          server.pools().ask(connection -> look(server.login(), connection, used, now.era()));
      server.pools().endUselessReads();
    } catch (SQLException | Failures.Explained e) {
      server.pools().reset();
      standing =
          new ServerStatus(
              ServerStatus.Role.SCANS,
              server.login().address(),
              null,
              true,
              lagMillis(),
              paused(Failures.describe(e) + "."));
    }
  }

  private ServerStatus look(MysqlLogin login, Connection connection, Set<TableName> used, long era)
      throws SQLException {
    Replication replication = Replication.of(connection);
    var problems =
        new ArrayList<>(new ReplicaChecks(config, login, connection).problems(replication, used));
    while (problems.isEmpty()
        && !lacking.isEmpty()
        && timeline.versionOn(connection, lacking.getFirst()).isPresent()) {
      lacking.removeFirst();
    }
    Optional<String> stopped = replication.whyStopped();
    long lag = lagMillis();
    if (lag > MOST_BEHIND.toMillis() || stopped.isPresent()) {
      problems.add(
          "MySQL at %s is %d s behind the source%s."
              .formatted(login.address(), lag / 1000, stopped.map(", and "::concat).orElse("")));
    }
    if (disagreesFor(connection, era).compareTo(MOST_BEHIND.dividedBy(3)) > 0) {
      problems.add(
          "MySQL at %s has transactions that the source lacks, as after a failover that lost them."
              .formatted(login.address()));
    }
    return new ServerStatus(
        ServerStatus.Role.SCANS,
        login.address(),
        Flavor.name(connection),
        replication.configured(),
        lag,
        problems.stream().findFirst().map(ScanReplica::paused).orElse(null));
  }

  /**
   * A replica can have commits that a failover has lost. So does the index, and a pass there would
   * find the two equal. What was only ever done on the replica itself does not count.
   */
  private Duration disagreesFor(Connection connection, long era) throws SQLException {
    if (Objects.equals(agreedInEra, era)) {
      return Duration.ZERO;
    }
    // One that it has lost since, by being copied anew, must not count either.
    Gtids has = Flavor.of(connection).executed(connection);
    if (had == null || had.era() != era || !has.contains(had.transactions())) {
      had = new Had(era, ticker.nanos(), has);
    }
    Gtids ofSource = source.ask(there -> Flavor.of(there).executed(there));
    if (ofSource.contains(had.transactions().ofServersIn(ofSource))) {
      agreedInEra = era;
      return Duration.ZERO;
    }
    return ticker.since(had.sinceNanos());
  }

  private long lagMillis() {
    return lacking.isEmpty() ? 0 : ticker.since(lacking.getFirst().issuedNanos()).toMillis();
  }

  private static String paused(String cause) {
    return "Loads and passes are paused. %s Mend that, or remove mysql.replica to have them scan the source."
        .formatted(cause);
  }

  @Override
  public void close() {
    pools().ifPresent(Pools::close);
  }
}
