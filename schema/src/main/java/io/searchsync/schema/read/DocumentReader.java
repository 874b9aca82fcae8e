package io.searchsync.schema.read;

import io.searchsync.schema.key.DocumentId;
import io.searchsync.schema.key.KeyRange;
import io.searchsync.schema.key.RootRow;
import io.searchsync.schema.key.RowKey;
import io.searchsync.schema.key.Rows;
import io.searchsync.schema.model.Field;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Builds whole documents from MySQL, inside the caller's snapshot. Thread-safe. */
public final class DocumentReader {
  /** Errors that one row's values cause, beyond SQL's class of data exceptions. */
  private static final Set<Integer> VALUE_ERRORS =
      Set.of(
          1038, 1139, 1210, 1242, 1300, 1411, 1525, 3020, 3037, 3143, 3149, 3153, 3154, 3165, 3548,
          3854);

  private static final int FIRST_REGEX_ERROR = 3684;
  private static final int LAST_REGEX_ERROR = 3700;

  private final RootQuery query;
  private final ReadOptions options;

  public DocumentReader(RootQuery query, ReadOptions options) {
    this.query = query;
    this.options = options;
  }

  /**
   * The documents with these ids. An id that is in neither the documents nor the refusals has no
   * document: its row is gone, fails {@code where}, or spells its key otherwise.
   *
   * @throws BatchTooLargeException if several ids must be read in smaller batches
   */
  public DocumentBatch byIds(Connection connection, Collection<DocumentId> ids)
      throws SQLException {
    if (ids.isEmpty()) {
      return new DocumentBatch(List.of(), List.of(), null);
    }
    Set<DocumentId> wanted = new HashSet<>(ids);
    BatchRead read = new BatchRead(connection, query, options);
    try {
      return read.read(query.byIds(ids), wanted::contains, -1);
    } catch (SQLException e) {
      requireOneBadRow(e, wanted.size());
      DocumentId id = wanted.iterator().next();
      String field = read.reading() != null ? read.reading() : failingField(connection, id);
      return new DocumentBatch(
          List.of(),
          List.of(
              new Refusal(
                  id,
                  field,
                  "MySQL cannot compute the document: "
                      + e.getMessage()
                      + ". Mend the row or the definition's SQL.")),
          null);
    }
  }

  /**
   * The documents of the first rows in the range that pass {@code where}.
   *
   * @throws BatchTooLargeException if a limit above one must be lowered
   */
  public DocumentBatch range(Connection connection, KeyRange range, int limit) throws SQLException {
    try {
      return new BatchRead(connection, query, options)
          .read(query.range(range, limit), id -> true, limit);
    } catch (SQLException e) {
      requireOneBadRow(e, limit);
      // The bad value may be in a later row, met while skipping rows that fail `where`. Step one
      // key on.
      List<RootRow> next = rows(connection, range, null, 1);
      DocumentBatch one = byIds(connection, next.stream().map(RootRow::id).toList());
      return new DocumentBatch(
          one.documents(), one.refusals(), next.isEmpty() ? null : next.get(0).key());
    }
  }

  /** The first rows in the range, whether or not they pass the definition's {@code where}. */
  public List<RootRow> rows(
      Connection connection, KeyRange range, @Nullable RowFilter filter, int limit)
      throws SQLException {
    return query.find(
        connection,
        false,
        query.from
            + " WHERE "
            + (filter == null ? "" : filter.sql() + " AND ")
            + query.key.within(range)
            + query.page(limit));
  }

  /** Whether a row has this id, whether or not it passes {@code where}. */
  public boolean exists(Connection connection, DocumentId id) throws SQLException {
    return query.find(connection, false, rowOf(id)).stream().anyMatch(row -> row.id().equals(id));
  }

  /**
   * The queries that build one document, in order. Values that earlier rows supply show as {@code
   * (...)}.
   */
  public List<String> statements(DocumentId id) {
    List<String> statements = new ArrayList<>(List.of(query.byIds(List.of(id))));
    RowKey key = query.identity.keyOf(id);
    for (NodeQuery node : query.layout.children()) {
      boolean byId =
          node.matching instanceof Matching.ByKey matching
              && matching.parentKey().equals(query.lookUp);
      statements.addAll(
          node.statements(
              byId && key != null && key.parts(query.lookUp.columns().size()) != null
                  ? List.of(key.text())
                  : null));
      outline(node.children(), statements);
    }
    return statements;
  }

  private static void outline(List<NodeQuery> nodes, List<String> statements) {
    for (NodeQuery node : nodes) {
      statements.addAll(node.statements(null));
      outline(node.children(), statements);
    }
  }

  private String rowOf(DocumentId id) {
    return query.rowsOf(List.of(id), "");
  }

  private @Nullable String failingField(Connection connection, DocumentId id) throws SQLException {
    for (Field field : Field.ofRow(query.branch.fields()).toList()) {
      if (field instanceof Field.Scalar scalar && scalar.type().position() < 0) {
        try {
          Rows.each(connection, "SELECT LENGTH(" + scalar.sql() + ") FROM " + rowOf(id), row -> {});
        } catch (SQLException e) {
          requireOneBadRow(e, 1);
          return scalar.path();
        }
      }
    }
    return null;
  }

  /** Whether the values of a row made the query fail, so that repeating it cannot help. */
  public static boolean causedByValues(SQLException e) {
    int code = e.getErrorCode();
    return String.valueOf(e.getSQLState()).startsWith("22")
        || VALUE_ERRORS.contains(code)
        || (code >= FIRST_REGEX_ERROR && code <= LAST_REGEX_ERROR);
  }

  private static void requireOneBadRow(SQLException e, int rows) throws SQLException {
    if (!causedByValues(e)) {
      throw e;
    }
    if (rows > 1) {
      throw new BatchTooLargeException(
          "MySQL cannot compute one of the batch's rows (error " + e.getErrorCode() + ").");
    }
  }
}
