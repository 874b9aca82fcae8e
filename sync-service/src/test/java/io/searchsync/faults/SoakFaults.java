package io.searchsync.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.driver.SearchProxy;
import io.searchsync.ops.driver.Service;
import io.searchsync.ops.driver.TcpProxy;
import io.searchsync.ops.process.Await;
import io.searchsync.ops.servers.Server;
import io.searchsync.ops.servers.SqlSession;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Deals faults from a shuffled deck, so that every kind has its turn. None waits for the service to
 * recover, and none excuses a repair.
 */
final class SoakFaults {
  private enum Kind {
    KILL,
    KILL_TWICE,
    ORDERLY_RESTART,
    FREEZE,
    CUT_MYSQL,
    CUT_KAFKA,
    CUT_SEARCH,
    SLOW_NETWORK,
    REJECT_ITEMS,
    REJECT_REQUESTS,
    REFUSE_LOGIN,
    BLOCK_WRITES,
    REINDEX,
    ROTATE_BINLOG,
    HOT_PARENT,
    LOCK_TABLE,
    DROP_MYSQL,
    DROP_KAFKA,
    DROP_SEARCH,
    RESTART_MYSQL,
    RESTART_KAFKA,
    RESTART_SEARCH;

    boolean endsTheProcess() {
      return compareTo(ORDERLY_RESTART) <= 0;
    }

    /** Recovery from one of these alone would take most of a short run. */
    boolean slow() {
      return this == KILL_TWICE || compareTo(DROP_MYSQL) >= 0;
    }
  }

  /** Everything that can be broken. */
  record Stage(
      Installation embedded,
      Installation external,
      TcpProxy toMysql,
      TcpProxy toSearch,
      SearchProxy search) {}

  private final Stage stage;
  private final Random random;
  private final boolean brief;
  private final List<Kind> deck = new ArrayList<>();
  private final SoakTally tally;

  SoakFaults(Stage stage, long seed, boolean brief, SoakTally tally) {
    this.tally = tally;
    this.stage = stage;
    this.random = new Random(seed);
    this.brief = brief;
  }

  /**
   * Breaks something for a while and mends it. Only the installation with the embedded broker is
   * ever killed.
   */
  void next(boolean mayKill) {
    deck.removeIf(kind -> kind.endsTheProcess() && !mayKill);
    if (deck.isEmpty()) {
      Stream.of(Kind.values())
          .filter(kind -> (mayKill || !kind.endsTheProcess()) && !(brief && kind.slow()))
          .forEach(deck::add);
      Collections.shuffle(deck, random);
    }
    Kind kind = tally.total() == 0 ? Kind.KILL : deck.remove(0);
    tally.note(kind);
    inflict(kind, random.nextBoolean() ? stage.embedded() : stage.external()).run();
    pause(500, 4000);
  }

  private Runnable inflict(Kind kind, Installation either) {
    Service mortal = stage.embedded().service;
    SearchProxy search = stage.search();
    TcpProxy toKafka = OwnServers.kafka().network();
    return switch (kind) {
      case KILL -> outage(mortal::kill, mortal::start);
      case KILL_TWICE ->
          outage(
              () -> {
                mortal.kill();
                mortal.launch();
                pause(0, 8000);
                mortal.kill();
              },
              mortal::start);
      case ORDERLY_RESTART -> outage(mortal::stop, mortal::start);
      case FREEZE -> longOutage(either.service::freeze, either.service::thaw);
      case CUT_MYSQL -> outage(stage.toMysql()::cut, stage.toMysql()::restore);
      case CUT_KAFKA -> outage(toKafka::cut, toKafka::restore);
      case CUT_SEARCH -> outage(stage.toSearch()::cut, stage.toSearch()::restore);
      case DROP_MYSQL -> longOutage(stage.toMysql()::blackhole, stage.toMysql()::restore);
      case DROP_KAFKA -> longOutage(toKafka::blackhole, toKafka::restore);
      case DROP_SEARCH -> longOutage(stage.toSearch()::blackhole, stage.toSearch()::restore);
      case SLOW_NETWORK -> {
        TcpProxy network =
            List.of(stage.toMysql(), toKafka, stage.toSearch()).get(random.nextInt(3));
        yield outage(() -> network.delay(Duration.ofMillis(200)), network::restore);
      }
      case REJECT_ITEMS -> outage(() -> search.rejectItems(1 + random.nextInt(4)), search::restore);
      case REJECT_REQUESTS ->
          outage(() -> search.answerBulks(random.nextBoolean() ? 429 : 503), search::restore);
      case REFUSE_LOGIN -> outage(() -> search.answerAll(401), search::restore);
      case BLOCK_WRITES -> outage(() -> block(either, "true"), () -> block(either, "null"));
      case REINDEX -> () -> either.begin("/reindex");
      case ROTATE_BINLOG ->
          () -> {
            try (SqlSession root = either.database.server().root()) {
              root.execute("FLUSH BINARY LOGS");
            }
          };
      case HOT_PARENT -> this::hotParent;
      case LOCK_TABLE -> this::lockTable;
      case RESTART_MYSQL -> restart(either.database.server());
      case RESTART_KAFKA -> restart(OwnServers.kafka().server());
      case RESTART_SEARCH -> restart(OwnServers.search());
    };
  }

  private Runnable outage(Runnable begin, Runnable end) {
    return outage(begin, 4000, end);
  }

  /** Sometimes longer than the leases and timeouts. */
  private Runnable longOutage(Runnable begin, Runnable end) {
    return outage(begin, brief ? 4000 : 18_000, end);
  }

  private Runnable outage(Runnable begin, int mostMillis, Runnable end) {
    return () -> {
      begin.run();
      pause(200, mostMillis);
      end.run();
    };
  }

  private Runnable restart(Server server) {
    return outage(random.nextBoolean() ? server::kill : server::stop, server::start);
  }

  /** However often the row changes, it has two fan-outs at most in each generation. */
  private void hotParent() {
    try (SqlSession session = stage.embedded().database.newSession()) {
      for (int left = random.nextInt(50, 200); left > 0; left--) {
        session.execute("UPDATE brands SET name = ? WHERE id = 1", "hot " + random.nextInt());
        Await.pause(Duration.ofMillis(20));
      }
      for (Installation sync : List.of(stage.embedded(), stage.external())) {
        assertThat(
                sync.shop
                    .state()
                    .strings(
                        """
 SELECT generation FROM task WHERE kind = 'fan-out' AND spec LIKE '%["1"]%' GROUP BY generation HAVING COUNT(*) > 2"""))
            .as("generations whose fan-outs pile up")
            .isEmpty();
      }
    }
  }

  private void lockTable() {
    try (SqlSession session = stage.embedded().database.newSession()) {
      String table = List.of("goods", "brands", "skus").get(random.nextInt(3));
      // The change makes readers come, which the shop's own writes cannot while they wait too.
      session.execute("UPDATE brands SET name = ? WHERE id = 1", "locked " + random.nextInt());
      session.execute("LOCK TABLES " + table + " WRITE");
      pause(1000, 4000);
    }
  }

  private static void block(Installation sync, String value) {
    sync.shop.search.put(
        "/" + sync.index + "-*/_settings", "{\"index.blocks.write\": " + value + "}");
  }

  private void pause(int leastMillis, int mostMillis) {
    Await.pause(Duration.ofMillis(random.nextInt(leastMillis, mostMillis)));
  }
}
