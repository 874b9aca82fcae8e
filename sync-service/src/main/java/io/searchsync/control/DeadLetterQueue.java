package io.searchsync.control;

import io.searchsync.base.Hashes;
import io.searchsync.config.BadInputException;
import io.searchsync.schema.key.DocumentId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** The queue of refused documents, as the operator sees it. */
@Component
public class DeadLetterQueue {
  /**
   * @param kind the server's error type, or one of ours
   */
  public record DeadLetter(
      String index,
      long generation,
      String id,
      String kind,
      @Nullable String field,
      String cause,
      int attempts,
      Instant firstAt,
      Instant lastAt) {
    /** Where a page that ends here goes on. */
    public String cursor() {
      return generation + "-" + HexFormat.of().formatHex(Hashes.sha256(id));
    }
  }

  /** Entries of one kind and field. The example is one entry's cause. */
  public record Cause(
      String index,
      long generation,
      String kind,
      @Nullable String field,
      long count,
      String example,
      String exampleId,
      Instant lastAt) {}

  /** Entries that one generation has and another lacks. */
  public record Surplus(long count, List<String> ids, Instant asOf) {}

  private static final Pattern CURSOR = Pattern.compile("(\\d{1,18})-(\\p{XDigit}{64})");
  private static final int ROWS_PER_STATEMENT = 2000;

  private final ControlSchema control;
  private final Indices indices;
  private final DeadLetters deadLetters;

  DeadLetterQueue(ControlSchema control, Indices indices, DeadLetters deadLetters) {
    this.control = control;
    this.indices = indices;
    this.deadLetters = deadLetters;
  }

  /** In the order of the table's key, so that a page costs the same however deep it lies. */
  public List<DeadLetter> page(DeadLetterFilter selection, @Nullable String after, int limit) {
    Matcher cursor = CURSOR.matcher(after == null ? "0-" + "0".repeat(64) : after);
    if (!cursor.matches()) {
      throw new BadInputException(
          "after is no cursor of this list. Take it from the Link header of the page before.");
    }
    long from = Long.parseLong(cursor.group(1));
    var page = new ArrayList<DeadLetter>();
    for (long generation : selection.generations()) {
      if (generation >= from && page.size() < limit) {
        DeadLetterFilter one = selection.in(generation);
        page.addAll(
            control
                .sql(
                    "SELECT * FROM dead_letter FORCE INDEX (PRIMARY) WHERE "
                        + one.sql()
                        + " AND id_hash > :after ORDER BY id_hash LIMIT :limit")
                .params(one.values())
                .param("after", HexFormat.of().parseHex(generation == from ? cursor.group(2) : ""))
                .param("limit", limit - page.size())
                .query(
                    (row, n) ->
                        new DeadLetter(
                            indexOf(generation),
                            generation,
                            row.getString("document_id"),
                            row.getString("kind"),
                            row.getString("field"),
                            row.getString("cause"),
                            row.getInt("attempts"),
                            ControlSchema.instant(row, "first_at"),
                            ControlSchema.instant(row, "last_at")))
                .list());
      }
    }
    return page;
  }

  /** The commonest first. Unless the text of causes is searched, only an index is read. */
  public List<Cause> causes(DeadLetterFilter selection, long skip, int limit) {
    return control
        .sql(
            """
        SELECT c.*, d.cause, d.document_id FROM (
          SELECT generation, kind, field, COUNT(*) AS entries, MAX(last_at) AS last_at, MIN(id_hash) AS example
          FROM dead_letter WHERE %s GROUP BY generation, kind, field
          ORDER BY entries DESC, generation, kind, field LIMIT :limit OFFSET :skip) c
        JOIN dead_letter d ON d.generation = c.generation AND d.id_hash = c.example
        ORDER BY c.entries DESC, c.generation, c.kind, c.field"""
                .formatted(selection.sql()))
        .params(selection.values())
        .param("limit", limit)
        .param("skip", skip)
        .query(
            (row, n) ->
                new Cause(
                    indexOf(row.getLong("generation")),
                    row.getLong("generation"),
                    row.getString("kind"),
                    row.getString("field"),
                    row.getLong("entries"),
                    row.getString("cause"),
                    row.getString("document_id"),
                    ControlSchema.instant(row, "last_at")))
        .list();
  }

  /** Those of the ids that have an entry. */
  public Set<String> listed(long generation, List<String> ids) {
    var listed = new HashSet<String>();
    for (int from = 0; from < ids.size(); from += ROWS_PER_STATEMENT) {
      List<String> some = ids.subList(from, Math.min(ids.size(), from + ROWS_PER_STATEMENT));
      listed.addAll(
          control
              .sql(
                  "SELECT document_id FROM dead_letter WHERE generation = :generation AND id_hash IN (:hashes)")
              .param("generation", generation)
              .param("hashes", some.stream().map(Hashes::sha256).toList())
              .query((row, n) -> row.getString(1))
              .list());
    }
    return listed;
  }

  public long count(DeadLetterFilter selection) {
    return control
        .sql("SELECT COUNT(*) FROM dead_letter WHERE " + selection.sql())
        .params(selection.values())
        .query(Long.class)
        .single();
  }

  /** Deletes by key in small steps, so that no writer waits long for a lock. */
  public long discard(DeadLetterFilter selection) {
    long discarded = 0;
    for (long generation : selection.generations()) {
      List<DeadLetter> page = page(selection.in(generation), null, ROWS_PER_STATEMENT);
      while (!page.isEmpty()) {
        deadLetters.clear(
            generation,
            page.stream().map(entry -> new DocumentId(entry.id())).toList(),
            Long.MAX_VALUE);
        discarded += page.size();
        page =
            page(selection.in(generation), page.get(page.size() - 1).cursor(), ROWS_PER_STATEMENT);
      }
      indices.generation(generation).ifPresent(deadLetters::relieve);
    }
    return discarded;
  }

  /**
   * @param asOf counts only the entries made by then, in the server's time; null for now
   */
  public Surplus surplus(long generation, long other, @Nullable Instant asOf, int idsWanted) {
    Instant until = asOf != null ? asOf : control.now();
    String from =
        " FROM dead_letter d WHERE generation = ? AND first_at <= ? AND NOT EXISTS (SELECT 1 FROM dead_letter o WHERE o.generation = ? AND o.id_hash = d.id_hash)";
    return new Surplus(
        control
            .sql("SELECT COUNT(*)" + from)
            .params(generation, ControlSchema.time(until), other)
            .query(Long.class)
            .single(),
        control
            .sql("SELECT SUBSTR(document_id, 1, 100)" + from + " LIMIT ?")
            .params(generation, ControlSchema.time(until), other, idsWanted)
            .query((row, n) -> row.getString(1))
            .list(),
        until);
  }

  private String indexOf(long generation) {
    return indices.generation(generation).map(Generation::index).orElse("");
  }
}
