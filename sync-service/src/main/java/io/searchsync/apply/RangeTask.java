package io.searchsync.apply;

import io.searchsync.config.WriteSettings;
import io.searchsync.control.Task;
import io.searchsync.job.TaskHandler;
import io.searchsync.job.RunningJob;
import io.searchsync.schema.key.KeyRange;
import io.searchsync.write.BatchSizes;
import io.searchsync.write.DocumentWriter;
import io.searchsync.write.Snapshots;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.node.ObjectNode;

/** Writes every document of a key range. */
@Component
public class RangeTask implements TaskHandler {
  public static final String KIND = "load";

  private static final int MOST_ROWS = 50_000;
  private static final String PLANNED = "planned";
  private static final String PLANNED_UP_TO = "plannedUpTo";

  /** The fingerprint of the tables for which the ranges were cut. */
  private static final String PLANNED_FOR = "plannedFor";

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
    forAll(job, KIND, range -> range);
  }

  /**
   * The same for tasks of another kind. It starts over when DDL changes the tables, since a range
   * of one key means nothing under another.
   */
  public void forAll(RunningJob job, String kind, Function<KeyRange, Object> spec) {
    long generation = job.current().generation();
    Supplier<String> tables = () -> snapshots.generation(generation).fingerprint();
    while (true) {
      String fingerprint = tables.get();
      ObjectNode memo = job.current().memo();
      if (!fingerprint.equals(memo.path(PLANNED_FOR).stringValue(null))) {
        planFor(job, fingerprint);
        continue;
      }
      boolean planned = memo.path(PLANNED).asBoolean(false);
      int outstanding = planned ? 0 : OUTSTANDING * job.instances();
      if (job.awaitTasks(outstanding, () -> tables.get().equals(fingerprint))) {
        if (planned) {
          return;
        }
        planRange(job, memo.path(PLANNED_UP_TO).stringValue(null), kind, spec);
      }
    }
  }

  private static void planFor(RunningJob job, String fingerprint) {
    job.update(
        memo -> {
          if (memo.has(PLANNED_FOR)) {
            memo.remove(List.of(PLANNED, PLANNED_UP_TO));
            job.discardTasks();
            job.count(0, job.current().total());
          }
          memo.put(PLANNED_FOR, fingerprint);
        });
  }

  private void planRange(
      RunningJob job, @Nullable String after, String kind, Function<KeyRange, Object> spec) {
    int rows = rowsPerRange(job.current().total(), job.instances());
    String upTo =
        snapshots
            .read(
                job.current().generation(),
                0,
                (connection, model) ->
                    Optional.ofNullable(model.ranges().boundary(connection, after, rows)))
            .value()
            .orElse(null);
    job.update(
        memo -> {
          job.addTask(kind, spec.apply(new KeyRange(after, upTo)));
          memo.put(PLANNED_UP_TO, upTo).put(PLANNED, upTo == null);
        });
  }

  /**
   * The instance that cuts the ranges hears of each first, and would keep a few large ones to
   * itself.
   *
   * @param total the table's rows, or 0 if they are not known
   */
  static int rowsPerRange(long total, int instances) {
    return instances == 1 || total == 0
        ? MOST_ROWS
        : (int) Math.max(WriteSettings.MOST_DOCUMENTS, Math.min(MOST_ROWS, total / OUTSTANDING / instances));
  }

  @Override
  public String name() {
    return KIND;
  }

  @Override
  public Outcome step(Task task, int pageSize, long tick) {
    KeyRange range = task.spec(KeyRange.class);
    DocumentWriter.Page page =
        writer.writeRange(snapshots.generation(task.generation()), range, pageSize, tick);
    return page.resumeAfter() == null || page.resumeAfter().equals(range.upTo())
        ? Outcome.finished(page.rows())
        : Outcome.more(new KeyRange(page.resumeAfter(), range.upTo()), page.rows());
  }
}
