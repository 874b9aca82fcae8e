package io.searchsync.control;

import io.searchsync.base.Hashes;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Tasks that can be found by the changed rows that they stand for, so that a further change joins
 * one of them. For use within a transaction.
 */
@Component
public class TaskSubjects {
  /**
   * @param taken whether an instance has it in hand
   * @param follows the task that must end before this one is taken
   */
  public record Pending(Task task, boolean taken, @Nullable Long follows) {}

  private final ControlSchema control;

  TaskSubjects(ControlSchema control) {
    this.control = control;
  }

  /** The tasks of these subjects and those that follow them, oldest first. None can be taken. */
  public List<Pending> lock(long generation, List<String> subjects) {
    List<Long> ids =
        control
            .sql(
                """
                SELECT task FROM task_subject WHERE generation = :generation AND subject IN (:subjects)
                UNION SELECT t.id FROM task_subject s JOIN task t ON t.follows = s.task
                  WHERE s.generation = :generation AND s.subject IN (:subjects)""")
            .param("generation", generation)
            .param("subjects", subjects.stream().map(Hashes::sha256).toList())
            .query((row, n) -> row.getLong(1))
            .list();
    return ids.isEmpty()
        ? List.of()
        : control
            .sql("SELECT * FROM task WHERE id IN (:ids) ORDER BY id FOR UPDATE")
            .param("ids", ids)
            .query(
                (row, n) ->
                    new Pending(
                        Tasks.toTask(row),
                        row.getString("owner") != null,
                        ControlSchema.numberOrNull(row, "follows")))
            .list();
  }

  /** Lets {@link #lock} find the task by these subjects, until it ends. */
  public void list(long generation, long task, List<String> subjects) {
    var insert =
        control.sql(
            "INSERT IGNORE INTO task_subject VALUES "
                + String.join(", ", Collections.nCopies(subjects.size(), "(?, ?, ?)")));
    for (String subject : subjects) {
      insert = insert.params(generation, Hashes.sha256(subject), task);
    }
    insert.update();
  }

  public void forget(long task) {
    control.sql("DELETE FROM task_subject WHERE task = ?").param(task).update();
  }
}
