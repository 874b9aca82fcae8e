package io.searchsync.apply;

import io.searchsync.control.Task;
import io.searchsync.control.TaskKind;
import io.searchsync.job.RunningJob;
import io.searchsync.job.TaskHandler;
import io.searchsync.schema.key.KeyRange;
import io.searchsync.schema.key.RowKey;
import io.searchsync.write.DocumentWriter;
import io.searchsync.write.Snapshots;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Writes every document of a key range. */
@Component
public class RangeTask implements TaskHandler {

  private static final int FEWEST_ROWS = 2000;
  private static final int MOST_ROWS = 50_000;

  /**
   * In the job's memo: how far the table has been cut into ranges.
   *
   * @param plannedFor the fingerprint of the tables for which they were cut. Null in a job of the
   *     first release.
   */
  record Cursor(boolean planned, @Nullable RowKey plannedUpTo, @Nullable String plannedFor) {}

  /** For each instance: several times as many as it has workers. */
  private static final int OUTSTANDING = 12;

  private final DocumentWriter writer;
  private final Snapshots snapshots;

  RangeTask(DocumentWriter writer, Snapshots snapshots) {
    this.writer = writer;
    this.snapshots = snapshots;
  }

  /**
   * Cuts the job's table into ranges as the workers get through them, and returns when all are
   * written.
   */
  public void loadAll(RunningJob job) {
    forAll(job, TaskKind.LOAD, range -> range);
  }

  /**
   * The same for tasks of another kind. It starts over when DDL changes the tables, since a range
   * of one key means nothing under another.
   */
  public void forAll(RunningJob job, TaskKind kind, Function<KeyRange, Object> spec) {
    long generation = job.current().generation();
    Supplier<String> tables = () -> snapshots.generation(generation).fingerprint();
    while (true) {
      String fingerprint = tables.get();
      Cursor cursor = job.current().memo(Cursor.class);
      if (!fingerprint.equals(cursor.plannedFor())) {
        planFor(job, cursor, fingerprint);
        continue;
      }
      boolean planned = cursor.planned();
      int outstanding = planned ? 0 : OUTSTANDING * job.instances();
      if (job.awaitTasks(outstanding, () -> tables.get().equals(fingerprint))) {
        if (planned) {
          return;
        }
        planRange(job, cursor, kind, spec);
      }
    }
  }

  private static void planFor(RunningJob job, Cursor before, String fingerprint) {
    job.update(
        () -> {
          if (before.plannedFor() == null) {
            job.remember(new Cursor(before.planned(), before.plannedUpTo(), fingerprint));
          } else {
            job.remember(new Cursor(false, null, fingerprint));
            job.discardTasks();
            job.count(0, job.current().total());
          }
        });
  }

  private void planRange(
      RunningJob job, Cursor cursor, TaskKind kind, Function<KeyRange, Object> spec) {
    RowKey after = cursor.plannedUpTo();
    int rows = rowsPerRange(job.current().total(), job.instances());
    RowKey upTo =
        snapshots
            .scan(
                job.current().generation(),
                job.current().id(),
                0,
                (connection, model) ->
                    Optional.ofNullable(model.ranges().boundary(connection, after, rows)))
            .value()
            .orElse(null);
    job.update(
        () -> {
          job.addTask(kind, spec.apply(new KeyRange(after, upTo)));
          job.remember(new Cursor(upTo == null, upTo, cursor.plannedFor()));
        });
  }

  /**
   * Even a small table gets a range for every worker, since its documents may be large.
   *
   * @param total the table's rows, or 0 if they are not known
   */
  public static int rowsPerRange(long total, int instances) {
    return total == 0
        ? MOST_ROWS
        : (int) Math.max(FEWEST_ROWS, Math.min(MOST_ROWS, total / OUTSTANDING / instances));
  }

  @Override
  public TaskKind kind() {
    return TaskKind.LOAD;
  }

  @Override
  public Outcome step(Task task, int pageSize, long tick) {
    KeyRange range = task.spec(KeyRange.class);
    DocumentWriter.Page page = writer.writeRange(task, range, pageSize, tick);
    return page.rest() == null
        ? Outcome.finished(page.rows())
        : Outcome.more(page.rest(), page.rows());
  }
}
