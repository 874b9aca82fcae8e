package io.searchsync.schema.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.searchsync.schema.key.DocumentId;
import io.searchsync.schema.key.Placement;
import io.searchsync.schema.key.RowKey;
import io.searchsync.schema.key.Rows;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One read of one batch: the root's rows, then each node's, within the limits on memory. */
final class BatchRead implements RowLayout.Groups {
  /** How much more than its JSON a lone document's fragments may take on the heap. */
  private static final int MAX_OVERHEAD_FACTOR = 8;

  private record Root(DocumentId id, Placement placement, Fragment content) {}

  /** Ends the read of a lone document that has grown past its limit. */
  private static final class Overflow extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Overflow() {
      super(null, null, true, false);
    }
  }

  private final Connection connection;
  private final RootQuery query;
  private final ReadOptions options;
  private final Map<NodeQuery, Map<@Nullable String, Fragment>> groups = new HashMap<>();
  private final List<Root> waiting = new ArrayList<>();
  private final List<Document> documents = new ArrayList<>();
  private final List<Refusal> refusals = new ArrayList<>();
  private final DocumentAssembler assembler = new DocumentAssembler();
  private int rows;
  private @Nullable RowKey lastKey;
  private @Nullable String reading;
  private long jsonBytes;
  private long overheadBytes;
  private long documentBytes;

  BatchRead(Connection connection, RootQuery query, ReadOptions options) {
    this.connection = connection;
    this.query = query;
    this.options = options;
  }

  /**
   * @param wanted the ids to keep: MySQL also finds rows whose key is only equal under a collation
   * @param limit the rows that mean there may be more
   */
  DocumentBatch read(String sql, Predicate<DocumentId> wanted, int limit) throws SQLException {
    Fragment reused = query.layout.children().isEmpty() ? new Fragment(query.branch) : null;
    Rows.each(
        connection,
        sql,
        row -> {
          var key = new RowKey(requireNonNull(query.keyCells.spelled(row)));
          DocumentId id = query.identity.idOf(key);
          if (wanted.test(id)) {
            lastKey = key;
            root(id, row, reused);
          }
        });
    try {
      children(query.layout);
      waiting.forEach(root -> finish(root.id(), root.placement(), root.content()));
    } catch (Overflow e) {
      refusals.add(tooLarge(waiting.get(0).id(), requireNonNull(reading)));
    }
    return new DocumentBatch(documents, refusals, rows == limit ? lastKey : null);
  }

  /** The node whose query ran last, or null while the root's does. */
  @Nullable String reading() {
    return reading;
  }

  private void root(DocumentId id, byte[][] row, @Nullable Fragment reused) {
    rows++;

    if (!id.isIndexable()) {
      refusals.add(
          new Refusal(
              id,
              null,
              "The key is %d bytes as an id, and the index takes 1 to %d. Change the row's key, or leave the row out with `where`."
                  .formatted(id.text().getBytes(UTF_8).length, DocumentId.MAX_BYTES)));
      return;
    }
    Placement placement = Placement.of(query.routing == null ? null : query.routing.spelled(row));
    Fragment content = reused == null ? new Fragment(query.branch) : reused;
    int overhead = query.layout.write(row, content, this);
    if (reused == null) {
      waiting.add(new Root(id, placement, content));
      jsonBytes += content.json.length();
      overheadBytes += overhead;
      checkBatch(jsonBytes + overheadBytes);
    } else {
      finish(id, placement, content);
      content.clear();
    }
  }

  @Override
  public Fragment of(NodeQuery node, @Nullable String key) {
    return groups
        .computeIfAbsent(node, unused -> new LinkedHashMap<>())
        .computeIfAbsent(key, unused -> new Fragment(node.branch()));
  }

  private void children(RowLayout layout) throws SQLException {
    for (NodeQuery node : layout.children()) {
      Map<@Nullable String, Fragment> byKey = groups.remove(node);
      if (byKey == null) {
        continue;
      }
      List<String> keys = byKey.keySet().stream().filter(Objects::nonNull).toList();
      if (!keys.isEmpty()) {
        reading = node.branch().path();
        Rows.each(
            connection,
            node.sql(keys),
            row -> child(node, row, requireNonNull(byKey.get(node.parentOf(row)))));
        children(node.layout());
      }
    }
  }

  private void child(NodeQuery node, byte[][] row, Fragment group) {
    if (!group.admitRow()) {
      return;
    }
    int before = group.json.length();
    if (before > 0) {
      // A unique key can match twice when the join compares by another collation or as numbers.
      if (!node.branch().array()) {
        return;
      }
      group.json.put(',');
    }
    overheadBytes += node.layout().write(row, group, this);
    jsonBytes += group.json.length() - before;
    checkBatch(jsonBytes + overheadBytes);
    if (rows == 1
        && (jsonBytes > options.maxDocumentBytes()
            || overheadBytes
                > Math.max(
                    options.maxBatchBytes(),
                    (long) MAX_OVERHEAD_FACTOR * options.maxDocumentBytes()))) {
      Fragment root = waiting.get(0).content();
      reading = root.size() > options.maxDocumentBytes() ? root.culprit() : reading;
      throw new Overflow();
    }
  }

  private void finish(DocumentId id, Placement placement, Fragment content) {
    if (content.size() > options.maxDocumentBytes()) {
      refusals.add(tooLarge(id, content.culprit()));
      return;
    }
    Refusal misfit = content.misfit(id);
    if (misfit != null) {
      refusals.add(misfit);
      return;
    }
    checkBatch(documentBytes + content.size());
    Document document = assembler.assemble(id, placement, query.identity.slot(id), content);
    documentBytes += document.body().length;
    documents.add(document);
  }

  private void checkBatch(long bytes) {
    if (rows > 1 && bytes > options.maxBatchBytes()) {
      throw new BatchTooLargeException(
          "The batch is larger than " + options.maxBatchBytes() + " bytes.");
    }
  }

  private Refusal tooLarge(DocumentId id, String field) {
    return new Refusal(
        id,
        field,
        "The field '%s' takes the document past its limit of %d bytes. Shorten the field with `sql` or `limit`, or raise the limit."
            .formatted(field, options.maxDocumentBytes()));
  }
}
