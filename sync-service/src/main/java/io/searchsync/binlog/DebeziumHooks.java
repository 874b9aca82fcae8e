package io.searchsync.binlog;

import static java.util.Objects.requireNonNull;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import io.debezium.config.Configuration;
import io.debezium.connector.binlog.BinlogStreamingChangeEventSource;
import io.debezium.connector.mariadb.MariaDbConnector;
import io.debezium.connector.mariadb.MariaDbConnectorTask;
import io.debezium.connector.mariadb.MariaDbOffsetContext;
import io.debezium.connector.mariadb.MariaDbPartition;
import io.debezium.connector.mysql.MySqlConnector;
import io.debezium.connector.mysql.MySqlConnectorTask;
import io.debezium.connector.mysql.MySqlOffsetContext;
import io.debezium.connector.mysql.MySqlPartition;
import io.debezium.pipeline.ChangeEventSourceCoordinator;
import io.debezium.pipeline.spi.OffsetContext;
import io.debezium.pipeline.spi.Offsets;
import io.debezium.pipeline.spi.Partition;
import io.debezium.spi.snapshot.Snapshotter;
import io.searchsync.control.Position;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.connect.connector.Task;
import org.jspecify.annotations.Nullable;

/**
 * All that depends on Debezium's internal classes: it starts the stream at our position, and gets
 * hold of the binlog client before it connects. Debezium creates these classes by name.
 */
public final class DebeziumHooks {
  static final String KEY_PROPERTY = "searchsync.attachment";
  static final String SNAPSHOTTER = "searchsync";

  private static final Map<String, Attachment> ATTACHMENTS = new ConcurrentHashMap<>();

  private DebeziumHooks() {}

  /** What one engine's hooks need, found by a key in its configuration. */
  static final class Attachment implements AutoCloseable {
    final String key = UUID.randomUUID().toString();
    private final Position position;
    private final Consumer<BinaryLogClient> beforeConnect;
    private final CompletableFuture<ChangeEventSourceCoordinator<?, ?>> coordinator =
        new CompletableFuture<>();
    private volatile @Nullable Thread starter;

    Attachment(Position position, Consumer<BinaryLogClient> beforeConnect) {
      this.position = position;
      this.beforeConnect = beforeConnect;
      ATTACHMENTS.put(key, this);
    }

    private <C extends ChangeEventSourceCoordinator<?, ?>> C start(Supplier<C> task) {
      starter = Thread.currentThread();
      C started = task.get();
      coordinator.complete(started);
      return started;
    }

    private <P extends Partition, O extends OffsetContext> Offsets<P, O> offsets(
        Partition.Provider<P> provider, OffsetContext.Loader<O> loader) {
      return Offsets.of(
          provider.getPartitions().iterator().next(),
          loader.load(Map.of("file", position.file(), "pos", position.offset())));
    }

    @Override
    public void close() {
      ATTACHMENTS.remove(key);
      coordinator.cancel(false);
    }
  }

  private static Attachment attachment(@Nullable Object key) {
    return requireNonNull(ATTACHMENTS.get(String.valueOf(key)), "capture has stopped");
  }

  /** Differs from its parent only in its task. */
  public static final class ForMySql extends MySqlConnector {
    @Override
    public Class<? extends Task> taskClass() {
      return PositionedMySqlTask.class;
    }
  }

  /** Starts from the position in the control schema, and keeps the coordinator. */
  public static final class PositionedMySqlTask extends MySqlConnectorTask {
    private @Nullable Attachment attachment;

    @Override
    public ChangeEventSourceCoordinator<MySqlPartition, MySqlOffsetContext> start(
        Configuration configuration) {
      attachment = attachment(configuration.getString(KEY_PROPERTY));
      return attachment.start(() -> super.start(configuration));
    }

    @Override
    protected Offsets<MySqlPartition, MySqlOffsetContext> getPreviousOffsets(
        Partition.Provider<MySqlPartition> provider,
        OffsetContext.Loader<MySqlOffsetContext> loader) {
      return requireNonNull(attachment).offsets(provider, loader);
    }
  }

  /** Differs from its parent only in its task. */
  public static final class ForMariaDb extends MariaDbConnector {
    @Override
    public Class<? extends Task> taskClass() {
      return PositionedMariaDbTask.class;
    }
  }

  /** Starts from the position in the control schema, and keeps the coordinator. */
  public static final class PositionedMariaDbTask extends MariaDbConnectorTask {
    private @Nullable Attachment attachment;

    @Override
    public ChangeEventSourceCoordinator<MariaDbPartition, MariaDbOffsetContext> start(
        Configuration configuration) {
      attachment = attachment(configuration.getString(KEY_PROPERTY));
      return attachment.start(() -> super.start(configuration));
    }

    @Override
    protected Offsets<MariaDbPartition, MariaDbOffsetContext> getPreviousOffsets(
        Partition.Provider<MariaDbPartition> provider,
        OffsetContext.Loader<MariaDbOffsetContext> loader) {
      return requireNonNull(attachment).offsets(provider, loader);
    }
  }

  /** Takes no snapshot of data or schema, and so no lock. */
  public static final class StreamOnly implements Snapshotter {
    private @Nullable Attachment attachment;

    @Override
    public String name() {
      return SNAPSHOTTER;
    }

    @Override
    public void configure(Map<String, ?> properties) {
      attachment = attachment(properties.get(KEY_PROPERTY));
    }

    /**
     * Asked while the task starts, and again when the streaming source exists and has not connected
     * yet.
     */
    @Override
    public boolean shouldStream() {
      Attachment found = requireNonNull(attachment);
      if (!Thread.currentThread().equals(found.starter)) {
        found
            .coordinator
            .join()
            .getStreamingSource()
            .ifPresent(
                source ->
                    found.beforeConnect.accept(
                        ((BinlogStreamingChangeEventSource<?, ?>) source).getBinaryLogClient()));
      }
      return true;
    }

    @Override
    public boolean shouldSnapshotData(boolean offsetExists, boolean snapshotInProgress) {
      return false;
    }

    @Override
    public boolean shouldSnapshotSchema(boolean offsetExists, boolean snapshotInProgress) {
      return false;
    }

    /** Lets the engine start with no schema history. */
    @Override
    public boolean shouldSnapshotOnSchemaError() {
      return true;
    }

    @Override
    public boolean shouldSnapshotOnDataError() {
      return false;
    }
  }
}
