package io.searchsync.control;

import io.searchsync.base.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;

/**
 * The control schema's record of passes: the state of running ones, and how each generation's last
 * one ended.
 */
@Component
public class Passes {
  /**
   * Times are the store's.
   *
   * @param dueFrom when the last repairing pass ended or was given up, or else when the generation
   *     was created
   * @param cleanAt when a pass last found nothing, or else when the generation was created
   * @param resting whether a debt must wait before another pass
   */
  public record History(
      Instant now, Instant dueFrom, Instant cleanAt, long unrepaired, boolean resting) {}

  private static final Duration REST_AFTER_GIVING_UP = Duration.ofMinutes(1);
  private static final Duration LONGEST_REST = Duration.ofMinutes(5);

  private final ControlSchema control;
  private final CandidateRows candidates;

  Passes(ControlSchema control, CandidateRows candidates) {
    this.candidates = candidates;
    this.control = control;
  }

  public <T> Optional<T> load(long job, Class<T> type) {
    return control
        .sql("SELECT state FROM pass WHERE job = ?")
        .param(job)
        .query((row, n) -> Json.MAPPER.readValue(row.getString(1), type))
        .optional();
  }

  public void store(long job, Object state) {
    control
        .sql("INSERT INTO pass VALUES (?, ?) ON DUPLICATE KEY UPDATE state = VALUES(state)")
        .params(job, Json.MAPPER.writeValueAsString(state))
        .update();
  }

  /**
   * Finds the rows first and deletes them by key, so that it locks nothing that a running pass
   * needs.
   */
  public void forgetEnded() {
    control
        .sql("SELECT job FROM pass WHERE job NOT IN (SELECT id FROM job WHERE state = 'RUNNING')")
        .query(Long.class)
        .list()
        .forEach(
            job -> {
              candidates.deleteOf(job);
              control.sql("DELETE FROM pass WHERE job = ?").param(job).update();
            });
    control
        .sql("SELECT generation FROM last_pass WHERE generation NOT IN (SELECT id FROM generation)")
        .query(Long.class)
        .list()
        .forEach(
            generation ->
                control
                    .sql("DELETE FROM last_pass WHERE generation = ?")
                    .param(generation)
                    .update());
  }

  public Map<Long, History> histories() {
    return control
        .sql(
            """
        SELECT g.id, UTC_TIMESTAMP(3) AS now, IFNULL(p.due_from, g.created_at) AS due_from, IFNULL(p.clean_at, g.created_at) AS clean_at,
          IFNULL(p.unrepaired, 0) AS unrepaired, IFNULL(p.rest_until > UTC_TIMESTAMP(3), FALSE) AS resting
        FROM generation g LEFT JOIN last_pass p ON p.generation = g.id""")
        .query(
            (row, n) ->
                Map.entry(
                    row.getLong("id"),
                    new History(
                        ControlSchema.instant(row, "now"),
                        ControlSchema.instant(row, "due_from"),
                        ControlSchema.instant(row, "clean_at"),
                        row.getLong("unrepaired"),
                        row.getBoolean("resting"))))
        .list()
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  public void finished(long generation, long unrepaired, boolean clean) {
    update(
        generation,
        "unrepaired = ?, clean_at = IF(?, UTC_TIMESTAMP(3), clean_at)",
        unrepaired,
        clean);
  }

  /**
   * Notes the end of a repairing pass. If debts keep arriving during passes, the third and later
   * ones rest first, soon for four times as long as they run, so that MySQL is not read without
   * end.
   */
  public void repaired(Job job, boolean stillOwing) {
    int streak =
        stillOwing
            ? 1
                + control
                    .sql("SELECT owing_streak FROM last_pass WHERE generation = ?")
                    .param(job.generation())
                    .query(Integer.class)
                    .optional()
                    .orElse(0)
            : 0;
    long ran = Math.max(1, Duration.between(job.startedAt(), control.now()).toSeconds());
    update(
        job.generation(),
        "due_from = UTC_TIMESTAMP(3), owing_streak = ?, rest_until = UTC_TIMESTAMP(3) + INTERVAL ? SECOND",
        streak,
        Math.min(LONGEST_REST.toSeconds(), Math.max(0, Math.min(4, streak - 1)) * ran));
  }

  /** Without this, a cancelled pass that was due would start again at once. */
  public void gaveUp(long generation, boolean owing) {
    update(
        generation,
        "due_from = UTC_TIMESTAMP(3), rest_until = UTC_TIMESTAMP(3) + INTERVAL ? SECOND",
        owing ? REST_AFTER_GIVING_UP.toSeconds() : 0);
  }

  private void update(long generation, String assignments, Object... values) {
    control
        .sql(
            "INSERT INTO last_pass (generation) VALUES (?) ON DUPLICATE KEY UPDATE generation = generation")
        .param(generation)
        .update();
    control
        .sql("UPDATE last_pass SET " + assignments + " WHERE generation = ?")
        .params(values)
        .param(generation)
        .update();
  }
}
