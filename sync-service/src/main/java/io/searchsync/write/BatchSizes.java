package io.searchsync.write;

import io.searchsync.config.WriteSettings;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.searchsync.config.Settings;
import io.searchsync.schema.read.BatchTooLargeException;
import io.searchsync.schema.read.Document;
import io.searchsync.schema.read.DocumentBatch;
import java.time.Duration;
import java.util.List;
import org.springframework.stereotype.Component;

/**
 * How many documents of each generation fill about one bulk request. Learned from what was read.
 */
@Component
public class BatchSizes {


  /** Small, so that a table of huge rows is not found out by reading thousands. */
  private static final int FIRST = 1000;

  private final long targetBytes;
  private final Cache<Long, Integer> sizes =
      Caffeine.newBuilder().expireAfterAccess(Duration.ofHours(1)).executor(Runnable::run).build();

  BatchSizes(Settings settings) {
    targetBytes = settings.write().maxBulkSize().toBytes() * 2 / 3;
  }

  /** A read of at most {@code rows} root rows. */
  @FunctionalInterface
  public interface SizedRead {
    Snapshots.Snapshot<DocumentBatch> of(int rows);
  }

  /** Reads up to {@code most} rows, and fewer if they would not fit in memory together. */
  public Snapshots.Snapshot<DocumentBatch> read(long generation, int most, SizedRead read) {
    int size = sizes.get(generation, id -> FIRST);
    while (true) {
      int rows = Math.min(size, most);
      try {
        Snapshots.Snapshot<DocumentBatch> snapshot = read.of(rows);
        learn(generation, size, snapshot.value().documents());
        return snapshot;
      } catch (BatchTooLargeException e) {
        size = Math.max(1, rows / 4);
      }
    }
  }

  private void learn(long generation, int size, List<Document> documents) {
    long bytes = 1;
    for (Document document : documents) {
      bytes += document.body().length;
    }
    long fitting = documents.isEmpty() ? WriteSettings.MOST_DOCUMENTS : targetBytes * documents.size() / bytes;
    sizes.put(generation, (int) Math.max(1, Math.min(Math.min(fitting, WriteSettings.MOST_DOCUMENTS), 4L * size)));
  }
}
