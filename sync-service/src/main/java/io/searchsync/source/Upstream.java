package io.searchsync.source;

import io.searchsync.base.Failures;
import io.searchsync.base.Pause;
import io.searchsync.config.MysqlLogin;
import io.searchsync.config.Settings;
import io.searchsync.control.Gtids;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** What lies before the source, if that is a replica: the changes that are on their way to it. */
@Component
public class Upstream {
  /**
   * @param server its own name for itself
   * @param replication null if it is a primary
   */
  public record Standing(String server, @Nullable Replication replication) {}

  /** No waiting would bring the transactions that a caller has named. */
  public static final class UnfitGtids extends RuntimeException {
    UnfitGtids(String message) {
      super(message);
    }
  }

  private static final long POLL_MILLIS = 10;

  private static final Pattern MARIADB_GTIDS = Pattern.compile("\\d+-\\d+-\\d+(,\\d+-\\d+-\\d+)*");

  private final Pools pools;
  private final MysqlLogin login;
  private final boolean stateApart;

  /** The server that was last seen to replicate though it takes writes. */
  private volatile String writableReplica = "";

  Upstream(Pools pools, Settings settings) {
    this.pools = pools;
    login = settings.mysql().login();
    stateApart = settings.state().apart();
  }

  public Standing standing() {
    return pools.ask(
        connection -> {
          String server = Flavor.name(connection);
          // A server that holds the state is the primary, whatever else it takes in.
          Replication replication = stateApart ? Replication.of(connection) : null;
          return new Standing(
              server, replication != null && isReplica(server, replication) ? replication : null);
        });
  }

  /**
   * A replica that has taken over often keeps its stopped channel. It is known by taking writes,
   * unless it did so as a replica too.
   */
  private boolean isReplica(String server, Replication replication) {
    if (!replication.writable()) {
      writableReplica = "";
    } else if (replication.inUse()) {
      writableReplica = server;
    }
    return replication.configured() && (!replication.writable() || server.equals(writableReplica));
  }

  /** Why changes may be waiting that the source does not get, with the cure. */
  public Optional<String> whyStopped(Standing standing) {
    return Optional.ofNullable(standing.replication())
        .flatMap(Replication::whyStopped)
        .map(
            why ->
                "MySQL at %s is a replica, and %s. See SHOW REPLICA STATUS, and run START REPLICA. If it has become the primary, run RESET REPLICA ALL."
                    .formatted(login.address(), why));
  }

  /**
   * @throws UnfitGtids if the text names no commit that this kind of server can have
   */
  public static void requireGtids(String text) {
    try {
      if (MARIADB_GTIDS.matcher(text).matches() || !Gtids.parse(text).isEmpty()) {
        return;
      }
    } catch (IllegalArgumentException notMysqls) {
      // Told below.
    }
    throw new UnfitGtids(
        "gtid must be a set of GTIDs, as the primary gives it for SELECT @@gtid_executed (on MariaDB, @@last_gtid).");
  }

  /**
   * Returns once the source has applied what it had received by the call, and these transactions.
   *
   * @param gtids empty for none
   * @param waiting told before each pause what is awaited; it may throw to give up
   */
  public void await(String gtids, Consumer<String> waiting) {
    Replication atCall = running();

    while (!gtids.isEmpty() && !pools.ask(connection -> shows(connection, gtids, atCall != null))) {
      waiting.accept(
          "MySQL at %s to have the transactions that were named".formatted(login.address()));
      Pause.millis(POLL_MILLIS);
      var unused = running();
    }
    while (atCall != null && !hasApplied(atCall)) {
      waiting.accept("the replica at %s to apply what it has received".formatted(login.address()));
      Pause.millis(POLL_MILLIS);
    }
  }

  /** Whether the source has by now applied what it had received then. */
  public boolean hasApplied(Replication then) {
    return then.channels().stream().allMatch(this::hasApplied);
  }

  /** Null for a primary. Throws if a channel is down. */
  private @Nullable Replication running() {
    Standing standing = standing();
    whyStopped(standing)
        .ifPresent(
            why -> {
              throw new Failures.Explained(why);
            });
    return standing.replication();
  }

  private boolean hasApplied(Replication.Channel atCall) {
    if (!atCall.received().isEmpty()
        && pools.ask(
            connection -> Flavor.MYSQL.nameIfShows(connection, atCall.received()).isPresent())) {
      return true;
    }
    Replication now = running();
    // With parallel appliers the position lags a little, so it comes second.
    return now == null
        || now.channels().stream()
            .filter(channel -> channel.from().equals(atCall.from()))
            .allMatch(channel -> channel.appliedUpTo().reaches(atCall.receivedUpTo()));
  }

  private static boolean shows(Connection connection, String gtids, boolean replica)
      throws SQLException {
    Flavor flavor = Flavor.of(connection);
    if (MARIADB_GTIDS.matcher(gtids).matches() != (flavor == Flavor.MARIADB)) {
      throw new UnfitGtids(
          "gtid is in the form of another kind of server. Take it from this one's primary.");
    }
    if (ServerChecks.whyNotFenced(connection).isPresent()) {
      throw new UnfitGtids(
          "gtid cannot be waited for, since MySQL does not have gtid_mode=ON. Leave it out.");
    }
    // MariaDB can only be asked for what it has replicated.
    return (flavor == Flavor.MARIADB && !replica)
        || flavor.nameIfShows(connection, gtids).isPresent();
  }
}
