package io.searchsync.kafka;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;

/** Decides which of one tick's events share a record, since Kafka's cost is by the record. */
final class Packs {
  static final int MOST_EVENTS = 100;

  /** Up to this many events, each is a record under its own key. */
  private static final int FEW = 500;

  /** Keeps a full pack about as small as the largest lone record. */
  private static final int LARGEST_PACKED = 1000;

  private Packs() {}

  /**
   * The keys of a pack all lead to one partition, as Kafka's partitioner hashes them, so a
   * document's events still reach one consumer.
   */
  static List<List<EventRecord>> of(List<EventRecord> records, int partitions) {
    if (records.size() <= FEW) {
      return records.stream().map(List::of).toList();
    }
    var packs = new ArrayList<List<EventRecord>>();
    List<ArrayList<EventRecord>> open =
        Stream.generate(ArrayList<EventRecord>::new).limit(partitions).toList();
    for (EventRecord record : records) {
      if (record.size() > LARGEST_PACKED) {
        packs.add(List.of(record));
        continue;
      }
      List<EventRecord> pack = open.get(Utils.toPositive(Utils.murmur2(record.key())) % partitions);
      pack.add(record);
      if (pack.size() == MOST_EVENTS) {
        packs.add(List.copyOf(pack));
        pack.clear();
      }
    }
    open.stream().filter(pack -> !pack.isEmpty()).forEach(packs::add);
    return packs;
  }
}
