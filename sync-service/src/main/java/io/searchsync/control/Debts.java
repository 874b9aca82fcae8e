package io.searchsync.control;

import static java.util.Objects.requireNonNull;

import io.searchsync.runtime.Failures;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Reconciles that are owed because the stream could not say what changed. */
@Component
public class Debts {
  /** A pass that begins now and finishes pays everything up to {@code owed}. */
  public record Debt(long generation, long owed, String reason) {
    /** Whether the generation is known to lack changes that the serving one has. */
    public boolean forSkippedWrites() {
      return reason.startsWith(SKIPPED_WRITES);
    }
  }

  private static final String SKIPPED_WRITES = "it could not be written to: ";
  private static final Logger log = LoggerFactory.getLogger(Debts.class);
  private static final String MERGE = " ON DUPLICATE KEY UPDATE owed = owed + 1, debt.reason = ?";

  private final ControlSchema control;

  Debts(ControlSchema control) {
    this.control = control;
  }

  public void owe(long generation, String reason) {
    if (unpaid(generation).isEmpty()) {
      log.info("Generation {} owes a reconcile: {}", generation, Failures.printable(reason));
    }
    control
        .sql("INSERT INTO debt (generation, owed, paid, reason) VALUES (?, 1, 0, ?)" + MERGE)
        .params(generation, reason, reason)
        .update();
  }

  public void oweForSkippedWrites(long generation, RuntimeException cause) {
    owe(generation, SKIPPED_WRITES + Failures.describe(cause));
  }

  public void oweAll(String reason) {
    control
        .sql("SELECT id FROM generation WHERE state <> 'RETIRED'")
        .query(Long.class)
        .list()
        .forEach(generation -> owe(requireNonNull(generation), reason));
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

  public void pay(Debt debt) {
    control
        .sql("UPDATE debt SET paid = GREATEST(paid, ?) WHERE generation = ?")
        .params(debt.owed(), debt.generation())
        .update();
  }
}
