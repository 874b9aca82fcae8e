package io.searchsync.binlog;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.deserialization.ChecksumType;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import io.debezium.embedded.Connect;
import io.debezium.engine.DebeziumEngine;
import io.searchsync.base.Pause;
import io.searchsync.base.Threads;
import io.searchsync.config.MysqlLogin;
import io.searchsync.control.Position;
import io.searchsync.source.Mysql;
import java.io.EOFException;
import java.io.IOException;
import java.util.Properties;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One run of Debezium's engine, which connects to the binlog and keeps reading it. Its events go to
 * our listener undecoded, instead of becoming Debezium's records: those cost several times as much,
 * and leave out partial JSON updates, statements and XA commits.
 */
public final class BinlogStream implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(BinlogStream.class);

  /**
   * Far above the ids that people give their replicas. A new one each time, so that no two readers
   * meet.
   */
  private static final long LOWEST_SERVER_ID = 1L << 30;

  private static final int MARIADB_UNDERSTANDS_GTIDS = 4;

  /** An eighth of the heap. */
  private static final int LARGEST_EVENT =
      (int) Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 8);

  private final RawEvents.Listener listener;
  private final Runnable onProgress;
  private final Consumer<Throwable> onFailure;
  private final DebeziumHooks.Attachment attachment;
  private final DebeziumEngine<?> engine;
  private final Thread engineThread;
  private volatile @Nullable BinaryLogClient client;

  public BinlogStream(
      Mysql mysql,
      Position from,
      RawEvents.Listener listener,
      Runnable onProgress,
      Consumer<Throwable> onFailure) {
    this.onProgress = onProgress;
    this.listener = listener;
    this.onFailure = onFailure;
    ConnectorChoice choice = ConnectorChoice.of(mysql);
    attachment = new DebeziumHooks.Attachment(from, this::attach);
    engine =
        DebeziumEngine.create(Connect.class)
            .using(properties(mysql, choice, attachment.key))
            .notifying(record -> {})
            .using(
                (success, message, error) ->
                    onFailure.accept(error == null ? new IOException("the engine stopped") : error))
            .build();
    engineThread = Threads.named("debezium").newThread(engine);
    engineThread.start();
  }

  private void attach(BinaryLogClient connecting) {
    client = connecting;
    connecting.setEventDeserializer(new Reader());
    connecting.setMariaDbSlaveCapability(MARIADB_UNDERSTANDS_GTIDS);

    connecting.registerLifecycleListener(
        new BinaryLogClient.AbstractLifecycleListener() {
          @Override
          public void onCommunicationFailure(BinaryLogClient failed, Exception cause) {
            onFailure.accept(cause);
          }

          @Override
          public void onDisconnect(BinaryLogClient failed) {
            onFailure.accept(new IOException("the server closed the connection"));
          }
        });
  }

  /**
   * The client asks this for its first event, and never gets one: from there on the connection is
   * read here, until it fails.
   */
  private final class Reader extends EventDeserializer {
    private int checksumBytes;

    @Override
    @SuppressWarnings("deprecation")
    public void setChecksumType(ChecksumType type) {
      checksumBytes = type.getLength();
    }

    @Override
    public Event nextEvent(ByteArrayInputStream socket) throws EOFException {
      var events = new RawEvents(LARGEST_EVENT, checksumBytes, listener, onProgress);
      try {
        // The client has opened the first packet, which only names the file.
        if (events.readOne(socket)) {
          events.readAll(new BinlogPackets(socket));
        }
      } catch (IOException | RuntimeException | OutOfMemoryError e) {
        onFailure.accept(e);
      }
      // After any other exception the client would go on, in the middle of an event.
      throw new EOFException("the server closed the connection");
    }
  }

  private static Properties properties(Mysql mysql, ConnectorChoice choice, String attachmentKey) {
    MysqlLogin settings = mysql.login();
    var properties = new Properties();
    properties.put("name", "searchsync");
    properties.put(
        "topic.prefix",
        attachmentKey); // Names the engine's MBeans, which must not meet a closing engine's.
    properties.put("connector.class", choice.connector().getName());
    properties.put(DebeziumHooks.KEY_PROPERTY, attachmentKey);
    properties.put("database.hostname", settings.host());
    properties.put("database.port", Integer.toString(settings.port()));
    properties.put("database.user", settings.user());
    properties.put("database.password", settings.password().value());
    properties.put(
        "database.server.id",
        Long.toString(
            ThreadLocalRandom.current().nextLong(LOWEST_SERVER_ID, 2 * LOWEST_SERVER_ID)));
    properties.put("database.ssl.mode", choice.sslMode());
    mysql
        .trustStore()
        .ifPresent(
            path -> {
              properties.put("database.ssl.truststore", path.toString());
              properties.put("database.ssl.truststore.password", Mysql.TRUST_STORE_PASSWORD);
            });
    properties.put("driver.allowPublicKeyRetrieval", "true");
    properties.put(
        "driver.connectionTimeZone",
        "UTC"); // The driver refuses server zones that Java does not know.
    properties.put("driver.socketTimeout", "15000");
    properties.put("connect.timeout.ms", "10000");

    properties.put("snapshot.mode", "custom");
    properties.put("snapshot.mode.custom.name", DebeziumHooks.SNAPSHOTTER);
    properties.put("snapshot.locking.mode", "none");
    properties.put("schema.history.internal", "io.debezium.relational.history.MemorySchemaHistory");
    properties.put("offset.storage", "org.apache.kafka.connect.storage.MemoryOffsetBackingStore");
    // A position is trusted only on the server that gave it, so the engine needs no GTIDs.
    properties.put("gtid.ignore.on.recovery", "true");

    // Both would retry for ever, unseen. Capture rebuilds the engine instead.
    properties.put("errors.max.retries", "0");
    properties.put("connect.keep.alive", "false");
    properties.put("use.nongraceful.disconnect", "true");
    // The server must put up with back-pressure from Kafka.
    properties.put("binlog.net.write.timeout", "3600");
    properties.put("record.processing.threads", "1");
    properties.put("statistics.metrics.enabled", "false");
    return properties;
  }

  /** Does not wait: an engine on a dead socket can take minutes to stop. */
  @Override
  public void close() {
    attachment.close();
    Threads.named("debezium-stop").newThread(this::stopEngine).start();
  }

  /** An engine refuses to close while it is starting, and would then stream for ever. */
  private void stopEngine() {
    while (engineThread.isAlive()) {
      try (engine) {
        BinaryLogClient connected = client;
        if (connected != null) {
          connected.disconnect();
        }
      } catch (IOException | RuntimeException e) {
        log.debug("The engine is still starting, or is stopping by itself", e);
      }
      Pause.millis(500);
    }
  }
}
