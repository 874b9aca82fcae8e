package io.searchsync.faults;

import io.searchsync.ops.driver.SearchClient;
import io.searchsync.ops.driver.Service;
import io.searchsync.ops.process.Await;
import io.searchsync.ops.process.Command;
import io.searchsync.ops.process.Scratch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.admin.Admin;

/**
 * The faults that owe a repair. Each puts back an older state of something, while the shop writes.
 */
final class SoakRestores {
  private enum Kind {
    RESTORE_DATA_FOLDER,
    RESTORE_TABLE_UNLOGGED,
    RESTORE_SNAPSHOT,
    RESTORE_TABLE,
    LOSE_KAFKA_RECORDS
  }

  private static final Duration BACKUP_AGE = Duration.ofSeconds(3);

  private final SoakFaults.Stage stage;
  private final SoakShop shop;
  private final SoakTally tally;
  private int turns;

  SoakRestores(SoakFaults.Stage stage, SoakShop shop, SoakTally tally) {
    this.stage = stage;
    this.shop = shop;
    this.tally = tally;
  }

  /** The kinds take turns. The shop must be quiet, and is so again afterwards. */
  void next(boolean mayKill) {
    Kind kind = Kind.values()[turns++ % Kind.values().length];
    if (kind == Kind.RESTORE_DATA_FOLDER && !mayKill) {
      next(false);
      return;
    }
    tally.note(kind);
    Runnable restore =
        switch (kind) {
          case RESTORE_DATA_FOLDER -> backUpDataFolder(stage.embedded());
          case RESTORE_TABLE_UNLOGGED -> shop.dumpSkus(false);
          case RESTORE_SNAPSHOT -> snapshot(stage.external());
          case RESTORE_TABLE -> shop.dumpSkus(true);
          case LOSE_KAFKA_RECORDS -> holdRecords(stage.external());
        };
    shop.writeFor(BACKUP_AGE);
    restore.run();
    shop.writeFor(BACKUP_AGE);
  }

  private static Runnable backUpDataFolder(Installation sync) {
    Service service = sync.service;
    Path data = service.folder().resolve("data");
    Path older = service.folder().resolve("older");
    service.stop();
    Command.of("cp", "-a", data.toString(), older.toString()).check();
    sync.start();
    sync.shop.admin().post(sync.shop.path("/pause")); // So that only the folder has what follows.
    return () -> {
      service.kill();
      Scratch.delete(data);
      Await.unchecked(() -> Files.move(older, data));
      service.start().admin().post(sync.shop.path("/resume"));
    };
  }

  private Runnable snapshot(Installation sync) {
    SearchClient search = sync.shop.search;
    String index = search.indicesBehind(sync.index).get(0);
    String snapshot = "/_snapshot/soak/turn-" + turns;
    search.put("/_snapshot/soak", "{\"type\": \"fs\", \"settings\": {\"location\": \"soak\"}}");
    search.put(
        snapshot + "?wait_for_completion=true",
        "{\"indices\": \"%s\", \"include_global_state\": false}".formatted(index));
    return () -> {
      search.post("/" + index + "/_close");
      search.post(
          snapshot + "/_restore?wait_for_completion=true",
          "{\"indices\": \"%s\"}".formatted(index));
    };
  }

  private static Runnable holdRecords(Installation sync) {
    sync.shop.admin().post(sync.shop.path("/pause"));
    return () -> {
      try (Admin kafka = OwnServers.kafka().admin()) {
        Await.unchecked(() -> kafka.deleteTopics(List.of(sync.changesTopic())).all().get());
      }
      sync.shop.admin().post(sync.shop.path("/resume"));
    };
  }
}
