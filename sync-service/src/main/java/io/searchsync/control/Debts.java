package io.searchsync.control;

import static java.util.Objects.requireNonNull;

import io.searchsync.base.Failures;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Reconciles that are owed because the stream could not say what changed. */
@Component
public class Debts {
  /** A pass that begins now and finishes pays everything up to {@code owed}. */
  public record Debt(long generation, long owed, String reason) {}

  /** The reason after a change in place. What its pass rewrites is no drift. */
  public static final String DEFINITION_CHANGED = "its definition was changed in place";

  private static final Logger log = LoggerFactory.getLogger(Debts.class);

  private final ControlSchema control;

  Debts(ControlSchema control) {
    this.control = control;
  }

  public void owe(long generation, String reason) {
    if (unpaid(generation).isEmpty()) {
      log.info("Generation {} owes a reconcile: {}", generation, Failures.printable(reason));
    }
    control
        .sql(
            """
            INSERT INTO debt (generation, owed, paid, reason, since) VALUES (?, 1, 0, ?, UTC_TIMESTAMP(3))
            ON DUPLICATE KEY UPDATE since = IF(owed > paid, since, UTC_TIMESTAMP(3)), owed = owed + 1, reason = ?""")
        .params(generation, reason, reason)
        .update();
  }

  public void oweForSkippedWrites(long generation, RuntimeException cause) {
    control.transaction(
        () -> {
          owe(generation, "it could not be written to: " + Failures.describe(cause));
          control
              .sql("UPDATE debt SET skipped = owed, skipped_reason = reason WHERE generation = ?")
              .param(generation)
              .update();
        });
  }

  /**
   * Why the generation lacks changes that the serving one has, until a pass has made up for them.
   */
  public Optional<String> skippedWrites(long generation) {
    return control
        .sql("SELECT skipped_reason FROM debt WHERE generation = ? AND skipped > paid")
        .param(generation)
        .query((row, n) -> row.getString(1))
        .optional();
  }

  public void oweAll(String reason) {
    control
        .sql("SELECT id FROM generation WHERE state <> 'RETIRED'")
        .query(Long.class)
        .list()
        .forEach(generation -> owe(requireNonNull(generation), reason));
  }

  public void oweAll(String index, String reason) {
    control
        .sql("SELECT id FROM generation WHERE index_name = ? AND state <> 'RETIRED'")
        .param(index)
        .query((row, n) -> row.getLong(1))
        .list()
        .forEach(generation -> owe(generation, reason));
  }

  /** What a debt stands for is not known, so it counts as one change. */
  public List<Waiting> waiting() {
    return control
        .sql("SELECT generation, since FROM debt WHERE owed > paid")
        .query(
            (row, n) ->
                new Waiting(row.getLong(1), 1, ControlSchema.instant(row, "since").toEpochMilli()))
        .list();
  }

  public List<Debt> unpaid() {
    return control
        .sql("SELECT generation, owed, reason FROM debt WHERE owed > paid")
        .query((row, n) -> new Debt(row.getLong(1), row.getLong(2), row.getString(3)))
        .list();
  }

  public Optional<Debt> unpaid(long generation) {
    return unpaid().stream().filter(debt -> debt.generation() == generation).findFirst();
  }

  public boolean isPaid(Debt debt) {
    return control
            .sql("SELECT COUNT(*) FROM debt WHERE generation = ? AND paid < ?")
            .params(debt.generation(), debt.owed())
            .query(Integer.class)
            .single()
        == 0;
  }

  /**
   * @param begun when the pass began. Whatever is still owed came later.
   */
  public void pay(long generation, long owed, Instant begun) {
    control
        .sql(
            "UPDATE debt SET paid = GREATEST(paid, ?), since = GREATEST(since, ?) WHERE generation = ?")
        .params(owed, ControlSchema.time(begun), generation)
        .update();
  }

  public void forget(long generation) {
    control.sql("DELETE FROM debt WHERE generation = ?").param(generation).update();
  }
}
