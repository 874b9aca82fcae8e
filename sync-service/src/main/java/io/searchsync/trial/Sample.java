package io.searchsync.trial;

import io.searchsync.schema.InvalidDefinitionException;
import io.searchsync.schema.document.DocumentModel;
import io.searchsync.schema.key.KeyRange;
import io.searchsync.schema.key.RowKey;
import io.searchsync.schema.read.BatchTooLargeException;
import io.searchsync.schema.read.Document;
import io.searchsync.schema.read.DocumentBatch;
import io.searchsync.schema.read.Refusal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * MySQL's half of a trial: a few documents from each of several stretches of the table, since the
 * oldest rows are often unlike the rest.
 */
public final class Sample {
  private static final int STRETCHES = 10;
  private static final int ROWS_PER_STRETCH = 5;

  /** Finding a stretch's end reads its keys, so a large table is sampled only near its start. */
  private static final int LONGEST_STRETCH = 20_000;

  private static final long MOST_BYTES = 16 << 20;
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private final DocumentModel model;
  private final List<Document> documents = new ArrayList<>();
  private final List<Refusal> refusals = new ArrayList<>();
  private final long deadline = System.nanoTime() + PATIENCE.toNanos();
  private long tableRows;
  private boolean spansTable;

  private Sample(DocumentModel model) {
    this.model = model;
  }

  /**
   * @throws InvalidDefinitionException if MySQL rejects any query that the model generates
   */
  public static Sample read(Connection connection, DocumentModel model) throws SQLException {
    model.rehearse(connection);
    var sample = new Sample(model);
    sample.readStretches(connection);
    return sample;
  }

  public DocumentModel model() {
    return model;
  }

  /** A rough count, before {@code where}. */
  long tableRows() {
    return tableRows;
  }

  List<Document> documents() {
    return documents;
  }

  List<Refusal> refusals() {
    return refusals;
  }

  int size() {
    return documents.size() + refusals.size();
  }

  /** Whether that many refusals among these rows show that a build would refuse most of its own. */
  boolean condemnedBy(int refused) {
    return spansTable ? 2 * refused > size() : refused == size() && refused > 2 * ROWS_PER_STRETCH;
  }

  private void readStretches(Connection connection) throws SQLException {
    tableRows = model.ranges().estimate(connection);
    int length =
        (int) Math.max(ROWS_PER_STRETCH, Math.min(LONGEST_STRETCH, tableRows / STRETCHES + 1));
    RowKey after = null;
    int read = 0;
    do {
      RowKey upTo = model.ranges().boundary(connection, after, length);
      readStart(connection, new KeyRange(after, upTo));
      after = upTo;
      read++;
    } while (after != null && read < STRETCHES && affordable());
    spansTable = after == null || (read == STRETCHES && length < LONGEST_STRETCH);
  }

  private void readStart(Connection connection, KeyRange stretch) throws SQLException {
    try {
      add(model.reader().range(connection, stretch, ROWS_PER_STRETCH));
    } catch (BatchTooLargeException e) {
      KeyRange rest = stretch;
      for (int row = 0; row < ROWS_PER_STRETCH && affordable(); row++) {
        DocumentBatch one = model.reader().range(connection, rest, 1);
        add(one);
        if (one.resumeAfter() == null) {
          return;
        }
        rest = new KeyRange(one.resumeAfter(), stretch.upTo());
      }
    }
  }

  private void add(DocumentBatch batch) {
    documents.addAll(batch.documents());
    refusals.addAll(batch.refusals());
  }

  private boolean affordable() {
    return System.nanoTime() - deadline < 0
        && documents.stream().mapToLong(document -> document.body().length).sum() < MOST_BYTES;
  }
}
