package io.searchsync.write;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.searchsync.config.Settings;
import io.searchsync.config.WriteSettings;
import io.searchsync.control.Task;
import io.searchsync.schema.key.DocumentId;
import io.searchsync.schema.key.KeyRange;
import io.searchsync.schema.read.BatchTooLargeException;
import io.searchsync.schema.read.Document;
import io.searchsync.schema.read.DocumentBatch;
import io.searchsync.write.Snapshots.Snapshot;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.springframework.stereotype.Component;

/**
 * Reads as many documents at a time as fill about one bulk request, learning that number for each
 * generation.
 */
@Component
public class DocumentReads {
  /**
   * @param rows how many it was asked for, which may be fewer than the caller had
   */
  public record Read(Snapshot<DocumentBatch> snapshot, int rows) {}

  /** Small, so that a table of huge rows is not found out by reading thousands. */
  private static final int FIRST = 1000;

  private final Snapshots snapshots;
  private final long targetBytes;
  private final long heldBytes;
  private final Cache<Long, Integer> sizes =
      Caffeine.newBuilder().expireAfterAccess(Duration.ofHours(1)).executor(Runnable::run).build();

  DocumentReads(Snapshots snapshots, Settings settings) {
    this.snapshots = snapshots;
    targetBytes = settings.write().maxBulkSize().toBytes() * 2 / 3;
    heldBytes = settings.write().maxBulkSize().toBytes() * 9 / 10;
  }

  /** The first of these documents, in a snapshot that holds every change up to {@code tick}. */
  public <T> Read first(long generation, List<T> wanted, Function<T, DocumentId> id, long tick) {
    return read(
        generation,
        wanted.size(),
        rows ->
            snapshots.read(
                generation,
                tick,
                (connection, model) ->
                    model
                        .reader()
                        .byIds(connection, wanted.subList(0, rows).stream().map(id).toList())));
  }

  /** The first documents of a task's range. */
  public Snapshot<DocumentBatch> range(Task task, KeyRange range, int most, long tick) {
    long generation = task.generation();
    return read(
            generation,
            most,
            rows ->
                snapshots.scan(
                    generation,
                    Arrays.asList(task.job(), task.id()),
                    tick,
                    (connection, model) -> model.reader().range(connection, range, rows)))
        .snapshot();
  }

  private Read read(long generation, int most, IntFunction<Snapshot<DocumentBatch>> ofRows) {
    int size = sizes.get(generation, id -> FIRST);
    while (true) {
      int rows = Math.min(size, most);
      try {
        Snapshot<DocumentBatch> snapshot = ofRows.apply(rows);
        learn(generation, size, snapshot.value());
        return new Read(snapshot, rows);
      } catch (BatchTooLargeException e) {
        size = Math.max(1, rows / 4);
      }
    }
  }

  private void learn(long generation, int size, DocumentBatch batch) {
    List<Document> documents = batch.documents();
    long bytes = 1;
    for (Document document : documents) {
      bytes += document.body().length;
    }
    long most = Math.min(WriteSettings.MOST_DOCUMENTS, 4L * size);
    long fitting =
        documents.isEmpty()
            ? most
            : Math.min(
                targetBytes * documents.size() / bytes,
                heldBytes * documents.size() / (batch.heldBytes() + 1));
    sizes.put(generation, (int) Math.max(1, Math.min(fitting, most)));
  }
}
