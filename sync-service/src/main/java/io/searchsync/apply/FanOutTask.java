package io.searchsync.apply;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.searchsync.control.Task;
import io.searchsync.control.TaskKind;
import io.searchsync.job.TaskHandler;
import io.searchsync.schema.key.RootRow;
import io.searchsync.schema.key.RowKey;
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

  /**
   * @param changedAt the changes' latest stamp
   */
  record Spec(int watch, List<List<String>> links, long changedAt, @Nullable RowKey after) {}

  /** Many pages: through a join, MySQL finds and sorts all matches however few are asked for. */
  private static final int IDS_PER_QUERY = 50_000;

  private static final int BYTES_HELD = 32_000_000;
  private static final int ROW_OVERHEAD = 160;

  private record Place(long generation, Spec spec) {}

  private record Found(List<RootRow> rows, int from) {
    /** Going by the first row. */
    int bytes() {
      return rows.size()
          * (ROW_OVERHEAD + rows.get(0).key().text().length() + rows.get(0).id().text().length());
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
  public TaskKind kind() {
    return TaskKind.FAN_OUT;
  }

  @Override
  public Outcome step(Task task, int pageSize, long tick) {
    Spec spec = task.spec(Spec.class);
    long generation = task.generation();
    Found found =
        Objects.requireNonNullElseGet(
            unwritten.asMap().remove(new Place(generation, spec)),
            () -> find(generation, spec, tick));
    int end = Math.min(found.rows().size(), found.from() + pageSize);
    List<RootRow> rows = found.rows().subList(found.from(), end);
    write(generation, rows, spec.changedAt(), tick, () -> {});
    if (end == found.rows().size() && end < IDS_PER_QUERY) {
      return Outcome.finished(rows.size());
    }
    var next =
        new Spec(spec.watch(), spec.links(), spec.changedAt(), rows.get(rows.size() - 1).key());
    if (end < found.rows().size()) {
      unwritten.put(new Place(generation, next), new Found(found.rows(), end));
    }
    return Outcome.more(next, rows.size());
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
                        .page(connection, spec.watch(), spec.links(), spec.after(), IDS_PER_QUERY))
            .value(),
        0);
  }

  /** Skips what was written since the change, as by the rest of a fan-out that was under way. */
  void write(long generation, List<RootRow> rows, long changedAt, long tick, Runnable onProgress) {
    writer.write(
        generation,
        rows.stream()
            .map(Stale::of)
            .filter(stale -> !writer.covered(generation, stale, changedAt))
            .toList(),
        tick,
        onProgress);
  }
}
