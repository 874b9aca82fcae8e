package io.searchsync.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.process.Await;
import io.searchsync.ops.process.Command;
import io.searchsync.ops.process.Scratch;
import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.SharedServers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Kafka loses records, or stops handing them out. */
@Tag("once")
@Tag("slow")
class KafkaFaultsIT {
  @Test
  void lostRecordsAreMadeUpFor() {
    Together.run(this::external, this::embedded);
  }

  private void external() {
    try (Database database = SharedServers.mysql().createDatabase();
        var sync = new Installation(database, SharedServers.search()).on(OwnServers.kafka());
        Admin admin = OwnServers.kafka().admin()) {
      Installation.createGoods(database, 1000);
      sync.start();
      String topic = sync.changesTopic();

      Await.unchecked(
          () -> admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(4))).all().get());
      sync.change(0);
      sync.assertRecovers();
      assertThat(sync.passes()).isEmpty();

      // Paused, so that the records wait in Kafka, and killed, so that they wait nowhere else.
      leaveUnwritten(sync, 1);
      var everything = new HashMap<TopicPartition, RecordsToDelete>();
      IntStream.range(0, 4)
          .forEach(
              partition ->
                  everything.put(
                      new TopicPartition(topic, partition), RecordsToDelete.beforeOffset(-1)));

      Await.unchecked(() -> admin.deleteRecords(everything).all().get());
      resume(sync);
      assertThat(sync.passes()).contains("Kafka records were lost before they were written");

      leaveUnwritten(sync, 4);
      Await.until("the group to be reset to the latest offsets", () -> resetToLatest(admin, sync));
      resume(sync);
      assertThat(sync.passes().get(0)).contains("offset was moved");

      Await.unchecked(() -> admin.deleteTopics(List.of(topic)).all().get());
      sync.change(2);
      sync.assertRecoversByRepair();
      sync.change(3);
      sync.assertRecovers();
    }
  }

  private void embedded() {
    try (Database database = SharedServers.mysql().createDatabase();
        var sync = new Installation(database, SharedServers.search())) {
      Installation.createGoods(database, 100);
      sync.start();

      leaveUnwritten(sync, 0);
      Scratch.delete(sync.service.folder().resolve("data/kafka"));
      resume(sync);

      assertThat(sync.passes()).contains("its Kafka topics were replaced");

      sync.service.stop();
      // An embedded state would go back with the whole folder, and read the binlog again.
      Path data =
          sync.service.folder().resolve(sync.service.hasEmbeddedState() ? "data/kafka" : "data");
      Path older = sync.service.folder().resolve("older");
      Command.of(List.of("cp", "-a", data.toString(), older.toString())).check();
      sync.start();
      leaveUnwritten(sync, 1);
      Scratch.delete(data);
      Await.unchecked(() -> Files.move(older, data));
      resume(sync);
      assertThat(sync.passes())
          .containsExactly(
              "Kafka records were lost before they were written", "its Kafka topics were replaced");
    }
  }

  /** Kafka refuses this until the killed member has dropped out. */
  private static boolean resetToLatest(Admin admin, Installation sync) {
    var latest = new HashMap<TopicPartition, OffsetSpec>();
    IntStream.range(0, 4)
        .forEach(
            partition ->
                latest.put(
                    new TopicPartition(sync.changesTopic(), partition), OffsetSpec.latest()));
    var offsets = new HashMap<TopicPartition, OffsetAndMetadata>();
    Await.unchecked(() -> admin.listOffsets(latest).all().get())
        .forEach((partition, end) -> offsets.put(partition, new OffsetAndMetadata(end.offset())));
    return admin
        .alterConsumerGroupOffsets(sync.index, offsets)
        .all()
        .toCompletionStage()
        .handle((done, refusal) -> refusal == null)
        .toCompletableFuture()
        .join();
  }

  /**
   * A lone broker with Kafka's default of three copies of the offsets: it takes records, and no
   * group can form.
   */
  @Test
  @Tag("long")
  void aGroupThatCannotFormIsAStall() {
    OwnServers.Kafka kafka =
        OwnServers.launchKafka(Map.of("offsets.topic.replication.factor", "3"));
    try (Database database = SharedServers.mysql().createDatabase();
        var sync = new Installation(database, SharedServers.search()).on(kafka)) {
      Installation.createGoods(database, 100);
      sync.service.start();
      sync.change(0);

      sync.assertStalls("Kafka");
    } finally {
      kafka.server().close();
      kafka.network().close();
    }
  }

  private static void leaveUnwritten(Installation sync, int change) {
    sync.shop.admin().post(sync.shop.path("/pause"));
    sync.change(change);
    // The next tick to be published may have been on its way before the change.
    String published = "SELECT published_tick FROM capture";
    for (int ticks = 0; ticks < 3; ticks++) {
      long last = sync.shop.state().number(published);
      sync.service.await(
          "capture to pass the change", () -> sync.shop.state().number(published) > last);
    }
    if (sync.service.hasEmbeddedState()) {
      sync.service.stop(); // A kill would owe the pass by itself.
    } else {
      sync.service.kill();
    }
  }

  private static void resume(Installation sync) {
    sync.service.start().admin().post(sync.shop.path("/resume"));
    sync.assertRecoversByRepair();
  }
}
