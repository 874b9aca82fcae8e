package io.searchsync.apply;

import io.searchsync.base.Pause;
import io.searchsync.base.Ticker;
import io.searchsync.kafka.Destination;
import io.searchsync.kafka.Event;
import io.searchsync.kafka.Lane;
import io.searchsync.kafka.PartitionProgress;
import io.searchsync.kafka.Subject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The events of one lane and generation that wait to be written, merged by subject. */
public final class LaneQueue {
  /** Below this, a second request in flight costs more than it saves. */
  private static final int WORTH_ANOTHER_WRITER = 500;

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
  final class Batch {
    final List<Entry> entries = new ArrayList<>();
    private int failures;

    /** Those in a row that the serving generation did not share. */
    int loneFailures;

    private boolean taken;
    private volatile long progressNanos = ticker.nanos();

    void noteProgress() {
      progressNanos = ticker.nanos();
    }

    /** Of the oldest entry. */
    long committedMillis() {
      return entries.get(0).committedMillis;
    }
  }

  final Destination destination;

  private final Map<Subject, Entry> waiting = new LinkedHashMap<>();
  private final List<Batch> unsettled = new ArrayList<>();
  private int writers;
  private long retryAtNanos;

  /**
   * Counters leave in windows: when the first has waited the delay, all that are there become due.
   */
  private long windowOpenedNanos;

  private int due;

  /** The lowest tick in the window that is open. */
  private long windowTick;

  private final Ticker ticker;

  LaneQueue(Destination destination, Ticker ticker) {
    this.ticker = ticker;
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
        windowOpenedNanos = ticker.nanos();
        windowTick = event.tick();
      }
      windowTick = Math.min(windowTick, event.tick());
      waiting.put(event.subject(), new Entry(event, delivery));

      return;
    }
    earlier.tick = Math.max(earlier.tick, event.tick());
    if (earlier.delivery.revoked()) {
      earlier.delivery = delivery.hold();
    }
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
    if (ticker.nanos() - windowOpenedNanos >= delay.toNanos()) {
      due = waiting.size();
    }
    boolean admit =
        failing()
            ? writers == 0 && ticker.nanos() - retryAtNanos >= 0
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

    } else {
      batch.taken = false;
      retryAtNanos =
          ticker.nanos() + TimeUnit.MILLISECONDS.toNanos(Pause.backoffMillis(++batch.failures));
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
    long now = ticker.nanos();
    return Duration.ofNanos(
        unsettled.stream().mapToLong(batch -> now - batch.progressNanos).max().orElse(0));
  }

  synchronized boolean idle() {
    return waiting.isEmpty() && unsettled.isEmpty() && writers == 0;
  }
}
