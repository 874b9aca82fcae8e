package io.searchsync.control;

import io.searchsync.base.Failures;
import io.searchsync.base.Hashes;
import io.searchsync.config.Settings;
import io.searchsync.schema.key.DocumentId;
import io.searchsync.schema.read.Refusal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * The queue of refused documents, as the writer sees it: one entry for each generation and
 * document.
 */
@Component
public class DeadLetters {
  /**
   * @param kind the server's error type, or one of ours
   * @param cause in the server's words
   */
  public record Refused(DocumentId id, String kind, @Nullable String field, String cause) {
    public static Refused of(Refusal refusal) {
      return new Refused(refusal.id(), "unfit_row", refusal.field(), refusal.cause());
    }
  }

  private static final Logger log = LoggerFactory.getLogger(DeadLetters.class);
  private static final int ROWS_PER_STATEMENT = 500;
  private static final int MAX_CAUSE = 1000;

  /** Soon enough for a passing cause, such as a cluster setting that was being changed. */
  private static final Duration FIRST_RETRY = Duration.ofSeconds(30);

  private final ControlSchema control;
  private final Generations generations;
  private final Debts debts;
  private final int limit;
  private final long firstRetrySeconds;

  DeadLetters(ControlSchema control, Debts debts, Settings settings, Generations generations) {
    this.generations = generations;
    this.control = control;
    this.debts = debts;
    limit = settings.deadLetters().limit();
    firstRetrySeconds =
        Math.min(FIRST_RETRY.toSeconds(), settings.deadLetters().retryEvery().toSeconds());
  }

  public void add(Generation generation, long version, List<Refused> refused) {
    if (refused.isEmpty()) {
      return;
    }
    long present = count(generation.id());
    if (present == 0) {
      log.warn(
          "Index {} has dead letters; the first is of kind {}",
          generation.index(),
          Failures.printable(refused.get(0).kind()));
    }
    List<Refused> kept =
        present + refused.size() <= limit
            ? refused
            : withinLimit(generation.id(), refused, limit - present);
    for (int from = 0; from < kept.size(); from += ROWS_PER_STATEMENT) {
      insert(
          generation.id(),
          version,
          kept.subList(from, Math.min(kept.size(), from + ROWS_PER_STATEMENT)));
    }
  }

  /**
   * Entries that exist are still brought up to date. For the rest, only a reconcile can tell which
   * they were.
   */
  private List<Refused> withinLimit(long generation, List<Refused> refused, long room) {
    Set<String> known =
        new HashSet<>(
            control
                .sql(
                    "SELECT document_id FROM dead_letter WHERE generation = :generation AND id_hash IN (:hashes)")
                .param("generation", generation)
                .param(
                    "hashes",
                    refused.stream().map(entry -> Hashes.sha256(entry.id().text())).toList())
                .query((row, n) -> row.getString(1))
                .list());
    var kept = new ArrayList<Refused>();
    long left = room;
    for (Refused entry : refused) {
      if (known.contains(entry.id().text()) || left-- > 0) {
        kept.add(entry);
      }
    }
    if (kept.size() < refused.size()) {
      setOverflowed(
          generation, true, "more documents were refused than the dead-letter queue holds");
    }
    return kept;
  }

  /**
   * Once a queue that overflowed is half empty, a reconcile writes or lists the documents that it
   * had no room for. Any sooner, each mended row would cost a pass.
   */
  public void relieve(Generation generation) {
    if (generation.deadLettersOverflowed() && count(generation.id()) <= limit / 2) {
      setOverflowed(
          generation.id(),
          false,
          "the dead-letter queue has room again for the documents that it left out");
    }
  }

  /**
   * Only a change owes a reconcile, so a pass that meets the same refusals causes no further one.
   */
  private void setOverflowed(long generation, boolean overflowed, String debt) {
    control.transaction(
        () -> {
          if (generations.setDeadLettersOverflowed(generation, overflowed)) {
            debts.owe(generation, debt);
          }
        });
  }

  private void insert(long generation, long version, List<Refused> refused) {
    var values = new ArrayList<@Nullable Object>();
    for (Refused entry : refused) {
      Collections.addAll(
          values,
          generation,
          Hashes.sha256(entry.id().text()),
          entry.id().text(),
          version,
          cut(entry.kind(), 100),
          entry.field() == null ? null : cut(entry.field(), 255),
          cut(entry.cause(), MAX_CAUSE),
          firstRetrySeconds);
    }
    control
        .sql(
            "INSERT INTO dead_letter (generation, id_hash, document_id, version, kind, field, cause, attempts, first_at, last_at, retry_at) VALUES "
                + String.join(
                    ", ",
                    Collections.nCopies(
                        refused.size(),
                        "(?, ?, ?, ?, ?, ?, ?, 1, UTC_TIMESTAMP(3), UTC_TIMESTAMP(3), UTC_TIMESTAMP(3) + INTERVAL ? SECOND)"))
                + " ON DUPLICATE KEY UPDATE version = GREATEST(version, VALUES(version)), kind = VALUES(kind), field = VALUES(field),"
                + " cause = VALUES(cause), attempts = attempts + 1, last_at = VALUES(last_at)")
        .params(values)
        .update();
  }

  /** Removes the entries that a good write at {@code version} has outdated. */
  public void clear(long generation, Collection<DocumentId> ids, long version) {
    if (!ids.isEmpty()) {
      control
          .sql(
              "DELETE FROM dead_letter WHERE generation = :generation AND version <= :version AND id_hash IN (:hashes)")
          .param("generation", generation)
          .param("version", version)
          .param("hashes", hashes(ids))
          .update();
    }
  }

  /** Why the document's last write was refused, if it was. */
  public Optional<String> cause(long generation, DocumentId id) {
    return control
        .sql("SELECT cause FROM dead_letter WHERE generation = ? AND id_hash = ?")
        .params(generation, Hashes.sha256(id.text()))
        .query((row, n) -> row.getString(1))
        .optional();
  }

  public long count(long generation) {
    return control
        .sql("SELECT COUNT(*) FROM dead_letter WHERE generation = ?")
        .param(generation)
        .query(Long.class)
        .single();
  }

  /** Tables are keyed by these, since an id can be longer than a key may be. */
  static List<byte[]> hashes(Collection<DocumentId> ids) {
    return ids.stream().map(id -> Hashes.sha256(id.text())).toList();
  }

  private static String cut(String text, int codePoints) {
    return text.length() <= codePoints
        ? text
        : text.substring(
            0,
            text.offsetByCodePoints(
                0, Math.min(codePoints, text.codePointCount(0, text.length()))));
  }

  /** The generations that have an entry whose time for a retry has come. */
  public List<Long> generationsDue() {
    return control
        .sql(
            "SELECT generation FROM dead_letter GROUP BY generation HAVING MIN(retry_at) <= UTC_TIMESTAMP(3)")
        .query((row, n) -> row.getLong(1))
        .list();
  }

  public List<DocumentId> due(long generation, int limit) {
    return control
        .sql(
            "SELECT document_id FROM dead_letter WHERE generation = ? AND retry_at <= UTC_TIMESTAMP(3) ORDER BY retry_at LIMIT ?")
        .params(generation, limit)
        .query((row, n) -> new DocumentId(row.getString(1)))
        .list();
  }

  public void retryIn(long generation, List<DocumentId> ids, Duration delay) {
    control
        .sql(
            "UPDATE dead_letter SET retry_at = UTC_TIMESTAMP(3) + INTERVAL :seconds SECOND WHERE generation = :generation AND id_hash IN (:hashes)")
        .param("seconds", delay.toSeconds())
        .param("generation", generation)
        .param("hashes", hashes(ids))
        .update();
  }

  /** In small steps, so that no writer waits long for a lock. */
  public void forget(long generation) {
    while (control
            .sql("DELETE FROM dead_letter WHERE generation = ? LIMIT 5000")
            .param(generation)
            .update()
        > 0) {}
  }
}
