package io.searchsync.repair;

import io.searchsync.reconciler.Expected;
import io.searchsync.reconciler.SourceSide;
import io.searchsync.schema.read.Document;
import io.searchsync.schema.read.DocumentBatch;
import io.searchsync.schema.document.DocumentModel;
import io.searchsync.schema.key.KeyRange;
import io.searchsync.write.BatchSizes;
import io.searchsync.write.Snapshots;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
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
  private final BatchSizes sizes;
  private final long generation;

  MysqlSide(Snapshots snapshots, BatchSizes sizes, long generation) {
    this.snapshots = snapshots;
    this.sizes = sizes;
    this.generation = generation;
  }

  @Override
  public Map<String, Expected> read(Collection<String> ids) {
    List<String> all = List.copyOf(ids);
    var found = new HashMap<String, Expected>();
    var taken = new AtomicInteger();
    for (int from = 0; from < all.size(); from += taken.get()) {
      List<String> rest = all.subList(from, all.size());
      var snapshot =
          sizes.read(
              generation,
              rest.size(),
              rows -> {
                taken.set(rows);
                return snapshots.read(
                    generation,
                    0,
                    (connection, model) -> model.reader().byIds(connection, rest.subList(0, rows)));
              });
      expected(snapshot).forEach(document -> found.put(document.id(), document));
    }
    return found;
  }

  /** The first documents of a range, from one short snapshot. */
  Page page(KeyRange range, int most) {
    var snapshot =
        sizes.read(
            generation,
            most,
            rows ->
                snapshots.read(
                    generation,
                    0,
                    (connection, model) -> model.reader().range(connection, range, rows)));
    String last = snapshot.value().resumeAfter();
    return new Page(
        snapshot.model(),
        expected(snapshot).toList(),
        last == null || last.equals(range.upTo()) ? null : new KeyRange(last, range.upTo()));
  }

  Cut cut(@Nullable String after, int rows) {
    return query(
        (connection, model) ->
            new Cut(model, new KeyRange(after, model.ranges().boundary(connection, after, rows))));
  }

  Extent extent() {
    return query(
        (connection, model) ->
            new Extent(model.orderedSlots(), model.ranges().estimate(connection)));
  }

  /** The one row, as a document or a refusal, or neither. */
  DocumentBatch document(String id) {
    return query((connection, model) -> model.reader().byIds(connection, List.of(id)));
  }

  /** Whether a row has the id, be it filtered out or not. */
  boolean exists(String id) {
    return query((connection, model) -> model.reader().exists(connection, id));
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
                        refusal.id(),
                        null,
                        snapshot.model().slot(refusal.id()),
                        0,
                        refusal.cause())));
  }

  static Expected expected(Document document) {
    return new Expected(
        document.id(), document.routing(), document.slot(), document.checksum(), null);
  }
}
