package io.searchsync.apply;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.searchsync.control.Task;
import io.searchsync.job.TaskHandler;
import io.searchsync.write.DocumentWriter;
import io.searchsync.write.Snapshots;
import io.searchsync.write.Stale;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Rewrites, a page at a time, the many documents that draw on a few changed rows. */
@Component
class FanOutTask implements TaskHandler {
  static final String KIND = "fan-out";

  /**
   * @param changedAt the changes' latest stamp
   */
  record Spec(int watch, List<List<String>> links, long changedAt, @Nullable String after) {}

  /** Many pages: through a join, MySQL finds and sorts all matches however few are asked for. */
  private static final int IDS_PER_QUERY = 50_000;

  private static final int BYTES_HELD = 16_000_000;
  private static final int STRING_OVERHEAD = 48;

  private record Place(long generation, Spec spec) {}

  private record Found(List<String> ids, int from) {
    /** Going by the first id. */
    int bytes() {
      return ids.size() * (STRING_OVERHEAD + ids.get(0).length());
    }
  }

  /** A document that joins the changed rows after they were looked up has an event of its own. */
  private final Cache<Place, Found> unwritten =
      Caffeine.newBuilder()
          .maximumWeight(BYTES_HELD)
          .weigher((Place place, Found found) -> found.bytes())
          .expireAfterWrite(Duration.ofMinutes(1))
          .executor(Runnable::run)
          .build();

  private final Snapshots snapshots;
  private final DocumentWriter writer;

  FanOutTask(Snapshots snapshots, DocumentWriter writer) {
    this.snapshots = snapshots;
    this.writer = writer;
  }

  @Override
  public String name() {
    return KIND;
  }

  @Override
  public Outcome step(Task task, int pageSize, long tick) {
    Spec spec = task.spec(Spec.class);
    long generation = task.generation();
    Found found =
        Objects.requireNonNullElseGet(
            unwritten.asMap().remove(new Place(generation, spec)),
            () -> find(generation, spec, tick));
    int end = Math.min(found.ids().size(), found.from() + pageSize);
    List<String> ids = found.ids().subList(found.from(), end);
    write(generation, ids, spec.changedAt(), tick, () -> {});
    if (end == found.ids().size() && end < IDS_PER_QUERY) {
      return Outcome.finished(ids.size());
    }
    var next = new Spec(spec.watch(), spec.links(), spec.changedAt(), ids.get(ids.size() - 1));
    if (end < found.ids().size()) {
      unwritten.put(new Place(generation, next), new Found(found.ids(), end));
    }
    return Outcome.more(next, ids.size());
  }

  private Found find(long generation, Spec spec, long tick) {
    return new Found(
        snapshots
            .read(
                generation,
                tick,
                (connection, model) ->
                    model
                        .fanOut()
                        .ids(connection, spec.watch(), spec.links(), spec.after(), IDS_PER_QUERY))
            .value(),
        0);
  }

  /** Skips what was written since the change, as by the rest of a fan-out that was under way. */
  void write(long generation, List<String> ids, long changedAt, long tick, Runnable onProgress) {
    writer.write(
        generation,
        ids.stream()
            .map(Stale::of)
            .filter(stale -> !writer.covered(generation, stale, changedAt))
            .toList(),
        tick,
        onProgress);
  }
}
