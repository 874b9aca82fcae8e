package io.searchsync.control;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Finds the tasks that this instance may take now. */
@Component
public class ReadyTasks {
  /**
   * Those who take turns: each job, and each generation's changes.
   *
   * @param job null for the work that changes caused
   * @param rate the job's, or 0
   */
  public record Party(long generation, @Nullable Long job, int rate) {}

  private static final String READY =
      """
      FROM task t
        LEFT JOIN job j ON j.id = t.job
        LEFT JOIN generation g ON g.id = t.generation
        LEFT JOIN search_index i ON i.name = g.index_name
        LEFT JOIN task earlier ON earlier.id = t.follows
      WHERE t.not_before <= UTC_TIMESTAMP(3) AND IFNULL(j.next_at <= UTC_TIMESTAMP(3), TRUE)
        AND NOT IFNULL(i.paused, FALSE) AND NOT IFNULL(j.cancelling, FALSE)
        AND earlier.id IS NULL AND t.id NOT IN (:inHand) AND\s"""
          + Tasks.UNOWNED;

  private final ControlSchema control;
  private final String self;

  ReadyTasks(ControlSchema control, Instances instances) {
    this.control = control;
    self = instances.self();
  }

  /**
   * @param inHand the tasks that this instance is working on
   */
  public List<Party> parties(Set<Long> inHand) {
    return ready("SELECT DISTINCT t.generation, t.job, IFNULL(j.rate, 0)", "", inHand)
        .query(
            (row, n) ->
                new Party(row.getLong(1), ControlSchema.numberOrNull(row, "job"), row.getInt(3)))
        .list();
  }

  /** The oldest few, since other instances reach for the same ones. */
  public List<Long> of(Party party, Set<Long> inHand) {
    return ready(
            "SELECT t.id",
            " AND t.generation = :generation AND t.job <=> :job ORDER BY t.not_before, t.id LIMIT 16",
            inHand)
        .param("generation", party.generation())
        .param("job", party.job())
        .query((row, n) -> row.getLong(1))
        .list();
  }

  private JdbcClient.StatementSpec ready(String select, String ending, Set<Long> inHand) {
    return control
        .sql(select + " " + READY + ending)
        .param("self", self)
        // SQL has no empty list, and no task has the id 0.
        .param("inHand", Stream.concat(Stream.of(0L), inHand.stream()).toList());
  }
}
