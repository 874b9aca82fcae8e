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
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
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
  private final Map<NodeQuery, Map<@Nullable String, Fragment[]>> groups = new HashMap<>();
  private final List<Root> waiting = new ArrayList<>();
  private final List<Document> documents = new ArrayList<>();
  private final List<Refusal> refusals = new ArrayList<>();
  private final DocumentAssembler assembler = new DocumentAssembler();

  /** The keys of the object that is being filled. The rows of one come together. */
  private final Set<String> keys = new HashSet<>();

  private @Nullable Fragment keyed;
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
          DocumentId id = query.idOf(row);
          if (wanted.test(id)) {
            if (rows + 1 == limit) {
              lastKey = new RowKey(requireNonNull(query.keyCells.spelled(row)));
            }
            root(id, row, reused);
          }
        });
    try {
      children(query.layout.children());
      waiting.forEach(root -> finish(root.id(), root.placement(), root.content()));
    } catch (Overflow e) {
      refusals.add(tooLarge(waiting.get(0).id(), requireNonNull(reading)));
    }
    return new DocumentBatch(
        documents, refusals, rows == limit ? lastKey : null, jsonBytes + overheadBytes);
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
  public Fragment[] of(NodeQuery node, @Nullable String key) {
    return groups
        .computeIfAbsent(node, unused -> new LinkedHashMap<>())
        .computeIfAbsent(
            key,
            unused -> {
              var fragments = new Fragment[node.nodes.size()];
              Arrays.setAll(fragments, i -> new Fragment(node.nodes.get(i).branch()));
              return fragments;
            });
  }

  private void children(List<NodeQuery> queries) throws SQLException {
    for (NodeQuery child : queries) {
      Map<@Nullable String, Fragment[]> byKey = groups.remove(child);
      if (byKey == null) {
        continue;
      }
      List<String> parents = byKey.keySet().stream().filter(Objects::nonNull).toList();
      reading = child.branch().path();
      if (child.climb == null) {
        child.query.each(
            connection,
            parents,
            (parent, row) -> {
              Fragment[] fragments = requireNonNull(byKey.get(parent));
              List<NodeQuery.Node> nodes = child.nodesOf(row);
              for (int i = 0; i < nodes.size(); i++) {
                append(nodes.get(i), row, fragments[nodes.get(i).number()]);
              }
            });
      } else {
        var ancestors =
            new AncestorRead(
                child, child.climb, (row, fragment) -> append(child.nodes.get(0), row, fragment));
        ancestors.read(connection, parents);
        for (String parent : parents) {
          grow(
              0,
              (long) Fragment.HOLE_OVERHEAD
                  * ancestors.fill(parent, requireNonNull(byKey.get(parent))[0]));
        }
      }
      children(child.children());
    }
  }

  private void append(NodeQuery.Node node, byte[][] row, Fragment group) {
    boolean hasKeys = node.branch().key() != null;
    byte[] key = hasKeys ? node.layout().key(row) : null;
    if (!group.admitRow() || (hasKeys && !isNewKey(key, group))) {
      return;
    }
    int before = group.json.length();
    if (before > 0) {
      group.json.put(',');
    }
    if (key != null) {
      group.json.string(key).put(':');
    }
    int overhead = node.layout().write(row, group, this);
    grow(group.json.length() - before, overhead);
  }

  private boolean isNewKey(byte @Nullable [] key, Fragment object) {
    if (!object.equals(keyed)) {
      keyed = object;
      keys.clear();
    }
    return key != null && keys.add(new String(key, UTF_8));
  }

  private void grow(long json, long overhead) {
    jsonBytes += json;
    overheadBytes += overhead;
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
