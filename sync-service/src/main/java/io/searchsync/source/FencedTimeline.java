package io.searchsync.source;

import static java.util.Objects.requireNonNull;

import io.searchsync.base.Failures;
import io.searchsync.config.BadInputException;
import io.searchsync.config.StateSettings;
import io.searchsync.control.CaptureState;
import io.searchsync.control.Clock;
import io.searchsync.control.Gtids;
import io.searchsync.control.Position;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.yaml.snakeyaml.error.Mark;

/**
 * The timeline where the source is only read:
 *
 * <ol>
 *   <li>Capture waits until the source shows what its binlog has sent, and then takes the stamp.
 *   <li>A reader learns the current tick, and then opens its snapshot, with that as its version.
 *   <li>So a change stamped t was visible before any version from t on was issued.
 * </ol>
 *
 * That holds on one server, which is on record with the position. Every fence and every snapshot
 * makes sure that it is there, since a name or a proxy can lead to another.
 */
final class FencedTimeline extends Timeline {
  private static final Logger log = LoggerFactory.getLogger(FencedTimeline.class);

  private static final Duration LONGEST_FENCE = Duration.ofSeconds(8);

  /** A server's start is worked out from two answers in whole seconds. */
  private static final long START_SLACK_SECONDS = 2;

  /** Makes this instance's snapshots open in the order of their versions. */
  private final ReentrantLock opening = new ReentrantLock();

  /** What capture had stored a moment ago. Null until the era is first read. */
  private volatile CaptureState.@Nullable Progress recorded;

  /** What a fence has waited for in this run of capture. The binlog only grows within one. */
  private volatile Position fenced = Position.NOWHERE;

  FencedTimeline(Parts parts, Clock clock) {
    super(parts, clock);
  }

  /** A load waits until capture follows its generation, so no position is needed before. */
  @Override
  public void prepare() {
    if (parts.control().store().kind() == StateSettings.Store.EMBEDDED) {
      parts
          .control()
          .transaction(
              () -> {
                if (parts.instances().strikeOffAll()) {
                  // A disk can lose what it has acknowledged, and a copy of the folder looks the
                  // same.
                  beginEra(
                      "the service did not stop in order, and its embedded state may have lost writes");
                }
              });
    }
    var unused = era();
  }

  @Override
  public boolean sourceMoved() {
    String last = parts.capture().progress().server().name();
    return !last.isEmpty() && !last.equals(parts.pools().ask(FencedTimeline::server).name());
  }

  @Override
  public long resume() {
    tick(); // Begins a new era if the state's own server has failed over.
    fenced = Position.NOWHERE;
    CaptureState.Progress stored = parts.capture().progress();
    parts.pools().renew();
    var unused =
        parts
            .pools()
            .ask(
                connection -> {
                  requireFit(connection);
                  resume(connection, stored);
                  return true;
                });
    return era();
  }

  private void resume(Connection connection, CaptureState.Progress stored) throws SQLException {
    Flavor flavor = Flavor.of(connection);
    CaptureState.Server server = server(connection);
    boolean holds =
        server.name().equals(stored.server().name())
            && flavor.end(connection).covers(stored.position());
    if (holds && Math.abs(server.started() - stored.server().started()) <= START_SLACK_SECONDS) {
      return;
    }
    Position from = holds ? stored.position() : flavor.start(connection);
    parts
        .control()
        .transaction(
            () -> {
              if (holds) {
                beginEra("MySQL was restarted, and may have lost commits that it had shown");
              } else if (!stored.server().name().isEmpty()) {
                beginEra(FAILED_OVER);
              } else if (!stored.position().file().isEmpty()) {
                beginEra("its state was moved");
              }
              parts.capture().setServer(server);
              parts.capture().store(parts.row().era(), from, 0, 0);
            });
  }

  private void beginEra(String reason) {
    log.warn("Every index will be reconciled, because {}", reason);
    parts.row().setEra(tick());
    parts.debts().oweAll(reason);
  }

  private static CaptureState.Server server(Connection connection) throws SQLException {
    long uptime =
        Long.parseLong(
            requireNonNull(Variables.of(connection, "GLOBAL STATUS LIKE 'Uptime'").get("Uptime")));
    long now = Long.parseLong(Flavor.value(connection, "UNIX_TIMESTAMP()"));
    return new CaptureState.Server(Flavor.name(connection), now - uptime);
  }

  @Override
  public Outset outset() {
    Position shown = onFenced(connection -> Flavor.of(connection).shown(connection));
    long serverId = onFenced(connection -> Long.parseLong(Flavor.value(connection, "@@server_id")));
    return new Outset(tick(), shown, serverId);
  }

  private void requireFit(Connection connection) throws SQLException {
    List<String> problems = parts.checks().settingProblems(connection);
    if (!problems.isEmpty()) {
      throw new BadInputException(problems);
    }
  }

  @Override
  public void fence(Position sent) {
    if (fenced.covers(sent)) {
      return;
    }
    long began = parts.ticker().nanos();
    Optional<String> server = Optional.empty();
    while (server.isEmpty()) {
      if (parts.ticker().since(began).compareTo(LONGEST_FENCE) > 0) {
        throw new Failures.Explained(
            "MySQL: a commit has been in the binlog for %d s and is not visible. With semi-synchronous replication, it waits for a replica."
                .formatted(LONGEST_FENCE.toSeconds()));
      }
      server = parts.pools().ask(connection -> Flavor.of(connection).await(connection, sent));
    }
    requireFenced(server);
    fenced = sent;
  }

  @Override
  public <T> T snapshot(long tick, Read<T> read) {
    long era = lastKnownEra();
    long opened = parts.ticker().nanos();
    long current = stored();
    saw(Math.max(current, tick));
    if (current < tick) {
      tick(); // The stamp is from before the state failed over or was restored.
    }
    return parts
        .pools()
        .snapshot(
            connection -> {
              Gtids stored = recorded().position().gtids();
              long version = open(connection);
              if (parts.row().era()
                  != era) { // The version may be of the new one, on another server.
                var unused = era();
                throw new Failures.Postponed("A new era has begun.");
              }
              Flavor flavor = Flavor.of(connection);
              // Inside the transaction, which a proxy keeps on one server.
              requireFenced(flavor.nameIfShows(connection, stored.toString()));
              return read.from(connection, new Moment(version, era, opened));
            });
  }

  private long open(Connection connection) throws SQLException {
    opening.lock();
    try (Statement statement = connection.createStatement()) {
      long version = highestSeen();
      statement.execute(Flavor.OPEN_SNAPSHOT);
      return version;
    } finally {
      opening.unlock();
    }
  }

  private <T> T onFenced(Pools.Read<T> question) {
    return parts
        .pools()
        .ask(
            connection -> {
              T answer = question.from(connection);
              requireFenced(Flavor.of(connection).nameIf(connection, "TRUE"));
              return answer;
            });
  }

  /**
   * @param found the server that answered. Empty if it lacks transactions that were fenced.
   */
  private void requireFenced(Optional<String> found) {
    String fencedOn = recorded().server().name();
    if (found.filter(fencedOn::equals).isPresent()) {
      return;
    }
    var unused = era();
    if (fencedOn.isEmpty() || !fencedOn.equals(recorded().server().name())) {
      throw new Failures.Postponed("Capture is taking up its server.");
    }
    parts.pools().renew();
    throw new Failures.Explained(
        "MySQL: the binlog is read from %s, and a connection has reached %s. After a failover this passes. A proxy must send all of searchsync's connections to one server."
            .formatted(fencedOn, found.orElse("a server that lacks some of its transactions")));
  }

  private CaptureState.Progress recorded() {
    return Objects.requireNonNullElseGet(recorded, parts.capture()::progress);
  }

  @Override
  void beforeEraIsKnown() {
    recorded = parts.capture().progress();
  }

  @Override
  public Optional<StateEcho> echo() {
    return Optional.empty();
  }

  @Override
  public Position end() {
    return onFenced(connection -> Flavor.of(connection).end(connection));
  }

  @Override
  public List<String> problems() {
    return parts.pools().ask(parts.checks()::settingProblems);
  }

  @Override
  Position start() {
    return onFenced(connection -> Flavor.of(connection).start(connection));
  }

  @Override
  String transactions() {
    return onFenced(connection -> Flavor.of(connection).transactions(connection));
  }

  @Override
  OptionalLong versionOn(Connection replica, Mark mark) throws SQLException {
    Flavor flavor = Flavor.of(replica);
    return flavor.nameIfShows(replica, mark.transactions()).isPresent()
        ? OptionalLong.of(mark.tick())
        : OptionalLong.empty();
  }
}
