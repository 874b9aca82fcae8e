package io.searchsync.kafka;

import java.util.List;

/**
 * Takes the events that the consumer reads. It is called on the polling thread, and never waits.
 */
public interface EventSink {
  /**
   * @param delivery to be held until these events are written, since that keeps their offset back
   */
  void accept(Destination destination, List<Event> events, PartitionProgress.Delivery delivery);

  /** Starts the work that is due, and gives the destinations that should get no more for now. */
  List<Destination> dispatch();
}
