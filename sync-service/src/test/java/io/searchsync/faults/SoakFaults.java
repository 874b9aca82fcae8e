package io.searchsync.faults;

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
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Deals faults from a shuffled deck, so that every kind has its turn. None waits for the service to
 * recover.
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
  private final Map<String, Integer> counts = new TreeMap<>();

  SoakFaults(Stage stage, long seed, boolean brief) {
    this.stage = stage;
    this.random = new Random(seed);
    this.brief = brief;
  }

  Map<String, Integer> counts() {
    return counts;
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
    Kind kind = counts.isEmpty() ? Kind.KILL : deck.remove(0);
    String name = kind.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    System.out.printf("soak: %tT %s%n", System.currentTimeMillis(), name);
    counts.merge(name, 1, Integer::sum);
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
      case REINDEX -> () -> reindex(either);
      case ROTATE_BINLOG ->
          () -> {
            try (SqlSession root = either.database.server().root()) {
              root.execute("FLUSH BINARY LOGS");
            }
          };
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

  private static void block(Installation sync, String value) {
    sync.shop.search.put(
        "/" + sync.index + "-*/_settings", "{\"index.blocks.write\": " + value + "}");
  }

  /** Asks until the service has recovered enough to agree, or says that one is running already. */
  private static void reindex(Installation sync) {
    sync.service.await(
        "a reindex to start",
        () ->
            Set.of(202, 409)
                .contains(
                    sync.shop.admin().call("POST", sync.shop.path("/reindex"), null).status()));
  }

  private void pause(int leastMillis, int mostMillis) {
    Await.pause(Duration.ofMillis(random.nextInt(leastMillis, mostMillis)));
  }
}
