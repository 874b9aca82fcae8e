package io.searchsync.repair;

import io.searchsync.control.Task;
import io.searchsync.reconciler.Expected;
import io.searchsync.reconciler.SourceSide;
import io.searchsync.schema.document.DocumentModel;
import io.searchsync.schema.key.DocumentId;
import io.searchsync.schema.key.KeyRange;
import io.searchsync.schema.key.RowKey;
import io.searchsync.schema.read.Document;
import io.searchsync.schema.read.DocumentBatch;
import io.searchsync.schema.read.FanOut;
import io.searchsync.write.DocumentReads;
import io.searchsync.write.Snapshots;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One generation's documents as MySQL gives them, read by the same reader that writes them. */
final class MysqlSide implements SourceSide {
  /**
   * @param rest what the page leaves of its range, or null if nothing
   */
  record Page(DocumentModel model, List<Expected> documents, @Nullable KeyRange rest) {}

  /** A range of about a wanted number of rows. */
  record Cut(DocumentModel model, KeyRange keys) {}

  /**
   * @param rows a rough count
   */
  record Extent(boolean ordered, long rows) {}

  private final Snapshots snapshots;
  private final DocumentReads reads;
  private final long generation;

  MysqlSide(Snapshots snapshots, DocumentReads reads, long generation) {
    this.snapshots = snapshots;
    this.reads = reads;
    this.generation = generation;
  }

  @Override
  public Map<String, Expected> read(Collection<String> ids) {
    List<String> all = List.copyOf(ids);
    var found = new HashMap<String, Expected>();
    for (int from = 0; from < all.size(); ) {
      DocumentReads.Read read =
          reads.first(generation, all.subList(from, all.size()), DocumentId::new, 0);
      expected(read.snapshot()).forEach(document -> found.put(document.id(), document));
      from += read.rows();
    }
    return found;
  }

  /** The first documents of a range, from one short snapshot. */
  Page page(Task task, KeyRange range, int most) {
    var snapshot = reads.range(task, range, most, 0);
    return new Page(
        snapshot.model(), expected(snapshot).toList(), range.rest(snapshot.value().resumeAfter()));
  }

  Cut cut(long job, @Nullable RowKey after, int rows) {
    return snapshots
        .scan(
            generation,
            job,
            0,
            (connection, model) ->
                new Cut(
                    model, new KeyRange(after, model.ranges().boundary(connection, after, rows))))
        .value();
  }

  Extent extent(long job) {
    return snapshots
        .scan(
            generation,
            job,
            0,
            (connection, model) ->
                new Extent(model.identity().hasOrderedSlots(), model.ranges().estimate(connection)))
        .value();
  }

  /** The one row, as a document or a refusal, or neither. */
  DocumentBatch document(String id) {
    return query(
        (connection, model) -> model.reader().byIds(connection, List.of(new DocumentId(id))));
  }

  /** Whether a row has the id, be it filtered out or not. */
  boolean exists(String id) {
    return query((connection, model) -> model.reader().exists(connection, new DocumentId(id)));
  }

  /** Those of the documents that these rows of a joined table lead to. */
  List<String> reached(int watch, List<List<String>> links, Set<String> ids) {
    List<DocumentId> wanted = ids.stream().map(DocumentId::new).toList();
    var found = new ArrayList<String>();
    for (int from = 0; from < links.size(); from += FanOut.LINKS_PER_QUERY) {
      List<List<String>> some =
          links.subList(from, Math.min(links.size(), from + FanOut.LINKS_PER_QUERY));
      query((connection, model) -> model.fanOut().among(connection, watch, some, wanted))
          .forEach(row -> found.add(row.id().text()));
    }
    return found;
  }

  private <T> T query(Snapshots.Read<T> read) {
    return snapshots.read(generation, 0, read).value();
  }

  private static Stream<Expected> expected(Snapshots.Snapshot<DocumentBatch> snapshot) {
    return Stream.concat(
        snapshot.value().documents().stream().map(MysqlSide::expected),
        snapshot.value().refusals().stream()
            .map(
                refusal ->
                    new Expected(
                        refusal.id().text(),
                        null,
                        snapshot.model().identity().slot(refusal.id()),
                        0,
                        refusal.cause())));
  }

  static Expected expected(Document document) {
    return new Expected(
        document.id().text(),
        document.placement().routing(),
        document.slot(),
        document.checksum(),
        null);
  }
}
