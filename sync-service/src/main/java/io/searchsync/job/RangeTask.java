package io.searchsync.job;

import io.searchsync.schema.document.KeyRange;
import io.searchsync.write.DocumentWriter;
import io.searchsync.write.Snapshots;
import java.util.Optional;
import java.util.function.Function;
import org.springframework.stereotype.Component;

/** Writes every document of a key range. */
@Component
public class RangeTask implements TaskKind {
  public static final String KIND = "load";

  private static final int ROWS = 50_000;

  /** Enough to keep several instances busy, and few enough that jobs take turns. */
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

  /** The same for tasks of another kind. */
  public void forAll(RunningJob job, String kind, Function<KeyRange, Object> spec) {
    long generation = job.current().generation();
    while (!job.current().memo().path("planned").asBoolean(false)) {
      job.awaitTasks(OUTSTANDING);
      String after = job.current().memo().path("plannedUpTo").stringValue(null);
      String upTo =
          snapshots
              .read(
                  generation,
                  0,
                  (connection, model) ->
                      Optional.ofNullable(model.ranges().boundary(connection, after, ROWS)))
              .value()
              .orElse(null);
      job.update(
          memo -> {
            job.addTask(kind, spec.apply(new KeyRange(after, upTo)));
            memo.put("plannedUpTo", upTo).put("planned", upTo == null);
          });
    }
    job.awaitTasks(0);
  }

  @Override
  public String name() {
    return KIND;
  }

  @Override
  public Outcome step(Task task, int pageSize, long tick) {
    KeyRange range = task.spec(KeyRange.class);
    DocumentWriter.Page page = writer.writeRange(task.generation(), range, pageSize, tick);
    return page.resumeAfter() == null || page.resumeAfter().equals(range.upTo())
        ? Outcome.finished(page.rows())
        : Outcome.more(new KeyRange(page.resumeAfter(), range.upTo()), page.rows());
  }
}
