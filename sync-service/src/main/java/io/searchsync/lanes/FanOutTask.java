package io.searchsync.lanes;

import io.searchsync.job.Task;
import io.searchsync.job.TaskKind;
import io.searchsync.write.DocumentWriter;
import io.searchsync.write.Snapshots;
import io.searchsync.write.Stale;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Rewrites, a page at a time, the many documents that draw on a few changed rows. */
@Component
class FanOutTask implements TaskKind {
  static final String KIND = "fan-out";

  /**
   * @param changedAt the changes' latest stamp
   */
  record Spec(int watch, List<List<String>> links, long changedAt, @Nullable String after) {}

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
    List<String> ids =
        snapshots
            .read(
                task.generation(),
                tick,
                (connection, model) ->
                    model
                        .fanOut()
                        .ids(connection, spec.watch(), spec.links(), spec.after(), pageSize))
            .value();
    write(task.generation(), ids, spec.changedAt(), tick);
    return ids.size() < pageSize
        ? Outcome.finished(ids.size())
        : Outcome.more(
            new Spec(spec.watch(), spec.links(), spec.changedAt(), ids.get(ids.size() - 1)),
            ids.size());
  }

  /**
   * Skips what was written since the change, so that a row changed again and again costs one pass.
   */
  void write(long generation, List<String> ids, long changedAt, long tick) {
    writer.write(
        generation,
        ids.stream()
            .map(Stale::of)
            .filter(stale -> !writer.covered(generation, stale, changedAt))
            .toList(),
        tick);
  }
}
