package io.searchsync.job;

import io.searchsync.control.Task;
import io.searchsync.control.TaskKind;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The code behind tasks of one kind. */
public interface TaskHandler {
  TaskKind kind();

  /**
   * Does one page of the task. A step that fails, or whose outcome a crash loses, is repeated.
   *
   * @param pageSize how many documents to take on; smaller while live changes flow
   * @param tick made when this instance took the task; pass it to the writer
   */
  Outcome step(Task task, int pageSize, long tick);

  /**
   * Stored in one transaction.
   *
   * @param next the task's new spec, or null if it is finished
   * @param done documents to add to the job's progress
   * @param tally a change to the job's result
   * @param delay how long to leave the task alone
   */
  record Outcome(
      @Nullable Object next, long done, @Nullable Consumer<ObjectNode> tally, Duration delay) {
    public static Outcome finished(long done) {
      return new Outcome(null, done, null, Duration.ZERO);
    }

    public static Outcome more(Object next, long done) {
      return new Outcome(next, done, null, Duration.ZERO);
    }

    public static Outcome later(Object next, Duration delay) {
      return new Outcome(next, 0, null, delay);
    }

    /** This step and the one after it, as one. */
    Outcome then(Outcome later) {
      Consumer<ObjectNode> both =
          tally == null ? later.tally : later.tally == null ? tally : tally.andThen(later.tally);
      return new Outcome(later.next, done + later.done, both, later.delay);
    }

    public Outcome tallying(Consumer<ObjectNode> change) {
      return new Outcome(next, done, change, delay);
    }
  }
}
