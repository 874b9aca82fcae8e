package io.searchsync.kafka;

import static org.apache.kafka.clients.producer.internals.BuiltInPartitioner.partitionForKey;
import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.schema.key.DocumentId;
import io.searchsync.schema.key.Placement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PacksTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 3, 12})
  void everyEventArrivesOnceInThePartitionOfItsOwnKey(int partitions) {
    List<EventRecord> records = random(5000, new Random(partitions));
    List<List<EventRecord>> packs = Packs.of(records, partitions);
    var arrived = new ArrayList<Event>();
    for (List<EventRecord> pack : packs) {
      byte[] key = pack.get(0).key();
      byte[] value = EventRecord.value(pack);
      assertThat(value.length).isLessThan(110_000);
      assertThat(pack)
          .extracting(record -> partitionForKey(record.key(), partitions))
          .containsOnly(partitionForKey(key, partitions));
      arrived.addAll(EventRecord.decode(key, value));
    }
    assertThat(packs.size()).isLessThan(records.size() / 20);
    assertThat(arrived).hasSameSizeAs(records);
    assertThat(new HashSet<>(arrived))
        .isEqualTo(
            new HashSet<>(
                records.stream()
                    .flatMap(
                        alone ->
                            EventRecord.decode(alone.key(), EventRecord.value(List.of(alone)))
                                .stream())
                    .toList()));
  }

  @Test
  void fewEventsAreARecordEach() {
    assertThat(Packs.of(random(500, new Random(1)), 1)).hasSize(500);
  }

  private static List<EventRecord> random(int count, Random random) {
    return IntStream.range(0, count)
        .mapToObj(i -> new EventRecord(new Event(7, 8, 9, subject(i, random))))
        .toList();
  }

  private static Subject subject(int number, Random random) {
    String text = number + "耳".repeat(random.nextInt(random.nextInt(100) == 0 ? 15_000 : 20));
    return switch (random.nextInt(4)) {
      case 0 -> new Subject.Document(new DocumentId(text), null);
      case 1 -> new Subject.Document(new DocumentId(text), Placement.of(text.substring(1)));
      case 2 -> new Subject.Link(random.nextInt(300), List.of(text, ""));
      default -> new Subject.Reference(text);
    };
  }
}
