package io.searchsync.control;

import java.util.List;
import java.util.function.BiConsumer;
import org.springframework.stereotype.Component;

/** What the tasks of running passes have found, and their passes have yet to check. */
@Component
public class CandidateRows {
  /**
   * @param weight how much memory checking the row takes, in the caller's measure
   */
  public record Listed(long id, long weight) {}

  private final ControlSchema control;

  CandidateRows(ControlSchema control) {
    this.control = control;
  }

  public void add(long job, int weight, String candidates, byte[] met) {
    control
        .sql("INSERT INTO pass_lead (job, weight, leads, met) VALUES (?, ?, ?, ?)")
        .params(job, weight, candidates, met)
        .update();
  }

  public long weight(long job) {
    return control
        .sql("SELECT IFNULL(SUM(weight), 0) FROM pass_lead WHERE job = ?")
        .param(job)
        .query(Long.class)
        .single();
  }

  public List<Listed> oldest(long job, int limit) {
    return control
        .sql("SELECT id, weight FROM pass_lead WHERE job = ? ORDER BY id LIMIT ?")
        .params(job, limit)
        .query((row, n) -> new Listed(row.getLong(1), row.getLong(2)))
        .list();
  }

  /** Hands over what {@link #add} was given for each of the rows. */
  public void read(List<Long> ids, BiConsumer<String, byte[]> reader) {
    control
        .sql("SELECT leads, met FROM pass_lead WHERE id IN (:ids)")
        .param("ids", ids)
        .query(
            row -> {
              reader.accept(row.getString(1), row.getBytes(2));
            });
  }

  public void delete(List<Long> ids) {
    control.sql("DELETE FROM pass_lead WHERE id IN (:ids)").param("ids", ids).update();
  }

  public void deleteOf(long job) {
    control.sql("DELETE FROM pass_lead WHERE job = ?").param(job).update();
  }
}
