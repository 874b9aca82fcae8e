package io.searchsync.apply;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.searchsync.control.Task;
import io.searchsync.control.TaskKind;
import io.searchsync.job.TaskHandler;
import io.searchsync.schema.key.DocumentId;
import io.searchsync.schema.key.Identity;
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

  private static final int BYTES_HELD = 16_000_000;
  private static final int STRING_OVERHEAD = 64;

  private record Place(long generation, Spec spec) {}

  private record Found(Identity identity, List<RowKey> keys, int from) {
    /** Going by the first key. */
    int bytes() {
      return keys.size() * (STRING_OVERHEAD + keys.get(0).text().length());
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
    int end = Math.min(found.keys().size(), found.from() + pageSize);
    List<RowKey> keys = found.keys().subList(found.from(), end);
    write(generation, found.identity().idsOf(keys), spec.changedAt(), tick, () -> {});
    if (end == found.keys().size() && end < IDS_PER_QUERY) {
      return Outcome.finished(keys.size());
    }
    var next = new Spec(spec.watch(), spec.links(), spec.changedAt(), keys.get(keys.size() - 1));
    if (end < found.keys().size()) {
      unwritten.put(new Place(generation, next), new Found(found.identity(), found.keys(), end));
    }
    return Outcome.more(next, keys.size());
  }

  private Found find(long generation, Spec spec, long tick) {
    return snapshots
        .read(
            generation,
            tick,
            (connection, model) ->
                new Found(
                    model.identity(),
                    model
                        .fanOut()
                        .keys(connection, spec.watch(), spec.links(), spec.after(), IDS_PER_QUERY),
                    0))
        .value();
  }

  /** Skips what was written since the change, as by the rest of a fan-out that was under way. */
  void write(
      long generation, List<DocumentId> ids, long changedAt, long tick, Runnable onProgress) {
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
