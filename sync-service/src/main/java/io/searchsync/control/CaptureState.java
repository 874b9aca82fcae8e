package io.searchsync.control;

import io.searchsync.base.Failures;
import org.springframework.stereotype.Component;

/** Who captures, and how far capture has come. */
@Component
public class CaptureState {
  /**
   * A place between two transactions.
   *
   * @param fileCreated when the file was begun, or 0 if not known yet
   */
  public record Position(String file, long offset, long fileCreated) {}

  /**
   * @param silentMillis time since capture last met an event, its own ticks included
   */
  public record Progress(
      long era, Position position, long publishedTick, long behindMillis, long silentMillis) {
    public Progress silentForAnother(long millis) {
      return new Progress(era, position, publishedTick, behindMillis, silentMillis + millis);
    }
  }

  private final ControlSchema control;
  private final String self;

  CaptureState(ControlSchema control, Instances instances) {
    this.control = control;
    this.self = instances.self();
  }

  /** Fixes where capture will begin, before the first load reads anything. */
  public void initialize(Position end) {
    control
        .sql(
            "UPDATE capture SET binlog_file = ?, binlog_offset = ?, era = (SELECT era FROM clock) WHERE binlog_file IS NULL")
        .params(end.file(), end.offset())
        .update();
  }

  /** Becomes the capturing instance, unless a live one already is. */
  public boolean acquire() {
    return control
            .sql(
                "UPDATE capture SET owner = ? WHERE ? IN ("
                    + Instances.ALIVE
                    + ") AND (owner IS NULL OR owner = ? OR owner NOT IN ("
                    + Instances.ALIVE
                    + "))")
            .params(self, self, self)
            .update()
        > 0;
  }

  /** Lets another instance try. */
  public void release() {
    control.sql("UPDATE capture SET owner = NULL WHERE owner = ?").param(self).update();
  }

  public Progress progress() {
    return control
        .sql(
            "SELECT *, TIMESTAMPDIFF(MICROSECOND, moved_at, UTC_TIMESTAMP(3)) DIV 1000 AS silent FROM capture")
        .query(
            (row, n) -> {
              var position =
                  new Position(
                      row.getString("binlog_file"),
                      row.getLong("binlog_offset"),
                      row.getLong("binlog_created"));
              return new Progress(
                  row.getLong("era"),
                  position,
                  row.getLong("published_tick"),
                  row.getLong("behind_millis"),
                  row.getLong("silent"));
            })
        .single();
  }

  /**
   * Fails if another instance has taken over, or if the server is no longer the one that the
   * position came from.
   */
  public void store(long era, Position position, long publishedTick, long behindMillis) {
    int stored =
        control
            .sql(
                """
        UPDATE capture SET era = ?, binlog_file = ?, binlog_offset = ?, binlog_created = ?,
          published_tick = GREATEST(published_tick, ?), behind_millis = ?, moved_at = UTC_TIMESTAMP(3)
        WHERE owner = ? AND ? = (SELECT era FROM clock)""")
            .params(
                era,
                position.file(),
                position.offset(),
                position.fileCreated(),
                publishedTick,
                behindMillis,
                self,
                era)
            .update();
    if (stored == 0) {
      throw new Failures.Explained(
          "Capture: another instance has taken over, or MySQL has failed over");
    }
  }
}
