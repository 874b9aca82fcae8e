package io.searchsync.kafka;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedBrokerTest {
  /**
   * The broker names its own files, so this fails if another version of it lays them out otherwise.
   */
  @Test
  void syncForcesTheFileThatHoldsTheRecord(@TempDir Path folder) throws Exception {
    try (var broker = new EmbeddedBroker(folder.resolve("kafka"));
        Admin admin = Admin.create(broker.clientProperties());
        var producer =
            new KafkaProducer<>(
                broker.clientProperties(), new ByteArraySerializer(), new ByteArraySerializer());
        var recording = new Recording()) {
      admin.createTopics(List.of(new NewTopic("goods.changes", 1, (short) 1))).all().get();
      producer.send(new ProducerRecord<>("goods.changes", "the only copy".getBytes(UTF_8))).get();

      recording.enable("jdk.FileForce").withoutThreshold();
      recording.start();
      broker.sync("goods.changes");
      recording.dump(folder.resolve("forced.jfr"));

      List<Path> forced =
          RecordingFile.readAllEvents(folder.resolve("forced.jfr")).stream()
              .map(event -> Path.of(event.getString("path")))
              .toList();
      assertThat(forced)
          .filteredOn(Files::isRegularFile)
          .anySatisfy(
              file -> {
                assertThat(file).content(ISO_8859_1).contains("the only copy");
                assertThat(forced)
                    .as("or a new file could lose its name")
                    .contains(file.getParent());
              });
    }
  }
}
