package io.searchsync.capture;

import io.searchsync.base.Loop;
import io.searchsync.control.Indices;
import io.searchsync.control.Position;
import io.searchsync.source.Timeline;
import java.time.Duration;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Ticks every second for a run of capture, which shows that the binlog is being read: a tick either
 * comes back in it, or is tied to its end at that moment.
 */
final class Beats implements AutoCloseable {
  private final Timeline timeline;
  private final Indices indices;
  private final BinlogListener listener;
  private final Consumer<Set<Long>> onFollowed;
  private final Loop loop;

  /**
   * @param onFollowed given the generations that capture has taken up
   */
  Beats(
      Timeline timeline,
      Indices indices,
      BinlogListener listener,
      Consumer<Set<Long>> onFollowed,
      Consumer<Throwable> onFailure) {
    this.timeline = timeline;
    this.indices = indices;
    this.listener = listener;
    this.onFollowed = onFollowed;
    loop =
        new Loop(
            "capture-beat",
            Duration.ofSeconds(1),
            () -> {
              try {
                beat();
              } catch (RuntimeException e) {
                onFailure.accept(e);
              }
            });
    loop.start();
  }

  /** Someone waits for capture to pass a tick that has just been made. */
  void hurry() {
    if (!timeline.isEchoed()) {
      loop.wake();
    }
  }

  private void beat() {
    long tick = timeline.tick();
    if (timeline.isEchoed()) {
      return;
    }
    // So whoever waits for this tick knows that capture has every earlier definition.
    indices.refresh();
    onFollowed.accept(listener.lookForGenerations());
    Position read = listener.read();
    Position end = timeline.end();
    if (!end.reaches(read)) {
      // The server would wait in silence for a new file of the same name to grow that far.
      throw new Cursor.PositionLost("the binlog was reset");
    }
    listener.expect(tick, end);
  }

  @Override
  public void close() {
    loop.close();
  }
}
