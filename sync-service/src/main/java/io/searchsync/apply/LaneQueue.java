package io.searchsync.apply;

import io.searchsync.kafka.Subject;
import io.searchsync.kafka.LaneProducer;
import io.searchsync.kafka.Event;
import io.searchsync.kafka.PartitionProgress;
import io.searchsync.kafka.Lane;
import io.searchsync.base.Pause;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The events of one lane and generation that wait to be written, merged by subject. */
public final class LaneQueue {
  /** Below this, a second request in flight costs more than it saves. */
  private static final int WORTH_ANOTHER_WRITER = 500;

  /**
   * More than capture makes before it sends their records. A forgotten one is only looked at twice.
   */
  private static final int TICKS_AHEAD = 2000;

  /** An event, standing also for the later ones that merged into it. */
  static final class Entry {
    final Subject subject;
    final long committedMillis;
    long tick;
    private PartitionProgress.Delivery delivery;

    private Entry(Event event, PartitionProgress.Delivery delivery) {
      subject = event.subject();
      committedMillis = event.committedMillis();
      tick = event.tick();
      this.delivery = delivery.hold();
    }
  }

  /** Entries that a writer has taken, oldest first. */
  static final class Batch {
    final List<Entry> entries = new ArrayList<>();
    private int failures;

    /** Those in a row that the serving generation did not share. */
    int loneFailures;

    private boolean taken;
    private volatile long progressNanos = System.nanoTime();
    private long entriesBefore;

    void noteProgress() {
      progressNanos = System.nanoTime();
    }

    /** Of the oldest entry. */
    long committedMillis() {
      return entries.get(0).committedMillis;
    }
  }

  /** A delivery that waits until so many entries are settled. */
  private record Follower(long entries, PartitionProgress.Delivery delivery) {}

  final LaneProducer.Destination destination;

  private final Map<Subject, Entry> waiting = new LinkedHashMap<>();
  private final List<Batch> unsettled = new ArrayList<>();
  private int writers;
  private long retryAtNanos = System.nanoTime();

  /**
   * Counters leave in windows: when the first has waited the delay, all that are there become due.
   */
  private long windowOpenedNanos;

  private int due;

  /** The lowest tick in the window that is open. */
  private long windowTick;

  /** How many entries there have ever been. They are taken in that order. */
  private long added;

  /** For each tick whose events came ahead of their records: {@link #added} after the last. */
  private final NavigableMap<Long, Long> ahead = new TreeMap<>();

  private final Deque<Follower> followers = new ArrayDeque<>();

  LaneQueue(LaneProducer.Destination destination) {
    this.destination = destination;
  }

  /**
   * Gives how many of the events merged into one that was waiting. That one's delivery holds the
   * offset back for both.
   */
  public synchronized int add(List<Event> events, PartitionProgress.Delivery delivery) {
    int before = waiting.size();
    events.forEach(event -> add(event, delivery));
    return events.size() - (waiting.size() - before);
  }

  private void add(Event event, PartitionProgress.Delivery delivery) {
    Entry earlier = waiting.get(event.subject());
    if (earlier == null) {
      if (waiting.size() == due) {
        windowOpenedNanos = System.nanoTime();
        windowTick = event.tick();
      }
      windowTick = Math.min(windowTick, event.tick());
      waiting.put(event.subject(), new Entry(event, delivery));
      added++;
      return;
    }
    earlier.tick = Math.max(earlier.tick, event.tick());
    if (earlier.delivery.revoked()) {
      earlier.delivery = delivery.hold();
    }
  }

  /** Adds all the events of one tick before Kafka has them, and gives how many of them merged. */
  synchronized int addAhead(long tick, List<Event> events) {
    int merged = add(events, PartitionProgress.NO_DELIVERY);
    ahead.put(tick, added);
    if (ahead.size() > TICKS_AHEAD) {
      ahead.pollFirstEntry();
    }
    return merged;
  }

  /** Whether the events of a record's tick came ahead of it. If so its delivery waits for them. */
  public synchronized boolean cameAhead(long tick, PartitionProgress.Delivery delivery) {
    Long entries = ahead.get(tick);
    if (entries != null && entries > settledEntries()) {
      boolean follows = !followers.isEmpty() && followers.getLast().delivery().equals(delivery);
      followers.add(
          new Follower(entries, follows ? followers.removeLast().delivery() : delivery.hold()));
    }
    return entries != null;
  }

  private long settledEntries() {
    return unsettled.isEmpty() ? added - waiting.size() : unsettled.get(0).entriesBefore;
  }

  synchronized int size() {
    return waiting.size();
  }

  /** The lowest tick of the entries that are not due yet. */
  synchronized OptionalLong delayedTick() {
    return waiting.size() > due ? OptionalLong.of(windowTick) : OptionalLong.empty();
  }

  synchronized boolean failing() {
    return unsettled.stream().anyMatch(batch -> batch.failures > 0);
  }

  /** Whether another writer should start, which then calls {@link #take} and {@link #leave}. */
  synchronized boolean admitWriter(Duration delay, int mostWriters) {
    if (System.nanoTime() - windowOpenedNanos >= delay.toNanos()) {
      due = waiting.size();
    }
    boolean admit =
        failing()
            ? writers == 0 && System.nanoTime() - retryAtNanos >= 0
            : writers < mostWriters && due > writers * WORTH_ANOTHER_WRITER;
    if (admit) {
      writers++;
    }
    return admit;
  }

  /** A batch that failed before, or else the oldest entries. It may be empty. */
  synchronized Batch take(int most) {
    Batch batch = unsettled.stream().filter(candidate -> !candidate.taken).findFirst().orElse(null);
    if (batch == null) {
      batch = new Batch();

      batch.entriesBefore = added - waiting.size();
      unsettled.add(batch);
      for (Iterator<Entry> entries = waiting.values().iterator();
          due > 0 && batch.entries.size() < most;
          due--) {
        batch.entries.add(entries.next());
        entries.remove();
      }
    }
    batch.taken = true;
    return batch;
  }

  synchronized void leave(Batch batch, boolean settled) {
    writers--;
    if (settled) {
      unsettled.remove(batch);
      batch.entries.forEach(entry -> entry.delivery.settle());
      while (!followers.isEmpty() && followers.element().entries() <= settledEntries()) {
        followers.remove().delivery().settle();
      }
    } else {
      batch.taken = false;
      retryAtNanos =
          System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(Pause.backoffMillis(++batch.failures));
    }
  }

  /** When MySQL committed the oldest unsettled change. Counters count once they are due. */
  synchronized OptionalLong oldestCommitMillis() {
    return Stream.concat(
            unsettled.stream().flatMap(batch -> batch.entries.stream().limit(1)),
            waiting.values().stream()
                .limit(destination.lane() == Lane.CHANGES ? 1 : Math.min(due, 1)))
        .mapToLong(entry -> entry.committedMillis)
        .min();
  }

  /** The longest time for which a batch has got no further. */
  synchronized Duration longestStandstill() {
    long now = System.nanoTime();
    return Duration.ofNanos(
        unsettled.stream().mapToLong(batch -> now - batch.progressNanos).max().orElse(0));
  }

  synchronized boolean idle() {
    return waiting.isEmpty() && unsettled.isEmpty() && writers == 0;
  }
}
