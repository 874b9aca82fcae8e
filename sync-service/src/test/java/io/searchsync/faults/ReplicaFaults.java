package io.searchsync.faults;

import io.searchsync.ops.driver.Service;
import io.searchsync.ops.driver.TcpProxy;
import io.searchsync.ops.process.Await;
import io.searchsync.ops.servers.MySqlServer;
import io.searchsync.ops.servers.Replica;
import io.searchsync.ops.servers.SharedServers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * What can happen to a primary with two replicas, one followed and one scanned, and to the service.
 */
final class ReplicaFaults implements AutoCloseable {
  private enum Kind {
    KILL,
    KILL_TWICE,
    ORDERLY_RESTART,
    FREEZE,
    STOP_RECEIVING,
    STOP_APPLYING,
    DELAY,
    STOP_SCANNED,
    DELAY_SCANNED,
    CRASH_FOLLOWED,
    CRASH_SCANNED,
    CUT_MYSQL,
    DROP_MYSQL,
    SWITCH_PRIMARY,
    ROTATE_BINLOG,
    REINDEX,
    RECONCILE
  }

  private enum Failover {
    FAIL_OVER_TO_A_REPLICA_THAT_IS_BEHIND
  }

  private MySqlServer primary = MySqlServer.launchWithGtids();
  private Replica followed = new Replica(primary);
  private Replica scanned = new Replica(primary);
  private final TcpProxy toPrimary = new TcpProxy(primary.port());
  private final TcpProxy toFollowed = new TcpProxy(followed.port());
  private final TcpProxy toScanned = new TcpProxy(scanned.port());
  private final List<Kind> deck = new ArrayList<>();
  private final Random random;
  private final SoakTally tally;

  final Installation sync =
      new Installation(primary.behind(toPrimary.port()).createDatabase(), SharedServers.search())
          .readOnly()
          .reading(toFollowed.port())
          .scanning(toScanned.port());

  ReplicaFaults(long seed, SoakTally tally) {
    random = new Random(seed);
    this.tally = tally;
  }

  void awaitReplicas() {
    followed.awaitCaughtUp();
    scanned.awaitCaughtUp();
  }

  /** Breaks something for a while and mends it. None of these excuses a repair. */
  void next() {
    if (deck.isEmpty()) {
      deck.addAll(List.of(Kind.values()));
      Collections.shuffle(deck, random);
    }
    Kind kind = deck.remove(0);
    tally.note(kind);
    inflict(kind).run();
    pause(4000);
  }

  private Runnable inflict(Kind kind) {
    Service service = sync.service;
    return switch (kind) {
      case KILL -> outage(service::kill, service::start);
      case KILL_TWICE ->
          outage(
              () -> {
                service.kill();
                service.launch();
                pause(8000);
                service.kill();
              },
              service::start);
      case ORDERLY_RESTART -> outage(service::stop, service::start);
      case FREEZE -> outage(service::freeze, service::thaw);
      case STOP_RECEIVING -> stop(followed, "IO_THREAD");
      case STOP_APPLYING -> stop(followed, "SQL_THREAD");
      case STOP_SCANNED -> stop(scanned, "");
      case DELAY -> delay(followed);
      case DELAY_SCANNED -> delay(scanned);
      case CRASH_FOLLOWED -> outage(followed.server()::kill, followed::start);
      case CRASH_SCANNED -> outage(scanned.server()::kill, scanned::start);
      case CUT_MYSQL -> outage(toFollowed::cut, toFollowed::restore);
      case DROP_MYSQL -> outage(toFollowed::blackhole, toFollowed::restore);
      case SWITCH_PRIMARY -> this::switchPrimary;
      case ROTATE_BINLOG -> () -> followed.run("FLUSH LOCAL BINARY LOGS");
      case REINDEX -> () -> sync.begin("/reindex");
      case RECONCILE -> () -> sync.begin("/reconcile");
    };
  }

  /** The scanned replica becomes the primary, and the primary is scanned. */
  private void switchPrimary() {
    MySqlServer promoted = scanned.server();
    scanned = scanned.takeOver();
    primary = promoted;
    followed.follow(primary);
    toPrimary.redirect(primary.port());
    toScanned.redirect(scanned.port());
  }

  /** The followed replica dies, and the two change places. This owes a repair. */
  void failOver() {
    tally.note(Failover.FAIL_OVER_TO_A_REPLICA_THAT_IS_BEHIND);
    scanned.run("STOP REPLICA");
    pause(3000);
    Replica dead = followed;
    dead.server().kill();
    followed = scanned;
    scanned = dead;
    toFollowed.redirect(followed.port());
    toScanned.redirect(dead.port());
    pause(5000);
    followed.run("START REPLICA");
    dead.start();
  }

  private Runnable stop(Replica replica, String thread) {
    return outage(() -> replica.run("STOP REPLICA " + thread), () -> replica.run("START REPLICA"));
  }

  private Runnable delay(Replica replica) {
    return outage(() -> replica.delay(Duration.ofSeconds(3)), () -> replica.delay(Duration.ZERO));
  }

  /** Sometimes longer than the leases and timeouts. */
  private Runnable outage(Runnable begin, Runnable end) {
    return () -> {
      begin.run();
      pause(random.nextInt(4) == 0 ? 18_000 : 5000);
      end.run();
    };
  }

  private void pause(int mostMillis) {
    Await.pause(Duration.ofMillis(random.nextInt(200, mostMillis)));
  }

  @Override
  public void close() {
    sync.close();
    Stream.of(toPrimary, toFollowed, toScanned).forEach(TcpProxy::close);
    Stream.of(followed.server(), scanned.server(), primary).forEach(MySqlServer::close);
  }
}
