package io.searchsync.write;

import io.searchsync.control.GenerationGone;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.searchsync.control.Generation;
import io.searchsync.control.Indices;
import io.searchsync.source.Timeline;
import io.searchsync.schema.Sql;
import io.searchsync.schema.catalog.LockWaitException;
import io.searchsync.schema.catalog.TableName;
import io.searchsync.schema.document.DocumentModel;
import io.searchsync.source.Mysql;
import io.searchsync.source.Pools;
import io.searchsync.source.TableLocked;
import io.searchsync.source.TableLocks;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Reads of the user's tables, each with the clock as its snapshot shows it. */
@Component
public class Snapshots {
  /**
   * @param version the external version of whatever is written from this snapshot
   * @param hasDeadLetters whether a write may have an entry to clear
   * @param hasKeptCopies whether a write may have one of the {@link KeptCopies} to remove
   */
  public record Snapshot<T>(
      Generation generation,
      DocumentModel model,
      long version,
      boolean hasDeadLetters,
      boolean hasKeptCopies,
      T value) {}

  /** Work inside the snapshot. */
  @FunctionalInterface
  public interface Read<T> {
    T from(Connection connection, DocumentModel model) throws SQLException;
  }

  private record Head(long tick, int schemaEpoch, boolean hasDeadLetters, boolean hasKeptCopies) {}

  /** A restore takes the generations' ids back, so that only the name tells two of them apart. */
  private record Bound(
      String physicalName, int schemaEpoch, DocumentModel model, List<TableName> tables) {}

  private final Pools pools;
  private final Mysql mysql;
  private final Timeline timeline;
  private final Indices indices;
  private final String headSql;
  private final Cache<Long, Bound> models =
      Caffeine.newBuilder().expireAfterAccess(Duration.ofHours(1)).executor(Runnable::run).build();

  private final TableLocks locks = new TableLocks();

  /** The table whose lock has just kept a generation from being bound. */
  private final Cache<Long, TableName> unboundFor =
      Caffeine.newBuilder()
          .expireAfterAccess(Duration.ofMinutes(1))
          .executor(Runnable::run)
          .build();

  Snapshots(Pools pools, Mysql mysql, Timeline timeline, Indices indices) {
    this.pools = pools;
    this.mysql = mysql;
    this.timeline = timeline;
    this.indices = indices;
    headSql =
        """
        SELECT c.tick, g.schema_epoch, EXISTS (SELECT 1 FROM $.dead_letter d WHERE d.generation = g.id),
          EXISTS (SELECT 1 FROM $.kept_copy k WHERE k.generation = g.id)
        FROM $.clock c, $.generation g WHERE c.id = 1 AND g.state <> 'RETIRED' AND g.id =\s"""
            .replace("$", Sql.quote(mysql.settings().controlSchema()));
  }

  /**
   * @throws GenerationGone if it has been dropped
   */
  public Generation generation(long id) {
    return indices.lookUp(id).orElseThrow(() -> new GenerationGone(id));
  }

  /**
   * The generation's definition, bound to the tables as they are now.
   *
   * @throws InvalidDefinitionException if it no longer fits them
   */
  public DocumentModel model(long generation) {
    return inSnapshot(generation, 0, false, (connection, model) -> model).value();
  }

  /**
   * Runs {@code read} in a snapshot that holds every change up to {@code tick}.
   *
   * @throws GenerationGone if nothing may be written to the generation any more
   * @throws TableLocked if another session keeps one of its tables locked
   */
  public <T> Snapshot<T> read(long generationId, long tick, Read<T> read) {
    return inSnapshot(generationId, tick, true, read);
  }

  private <T> Snapshot<T> inSnapshot(
      long generationId, long tick, boolean needsTables, Read<T> read) {
    Generation generation = generation(generationId);
    while (true) {
      Optional<Snapshot<T>> snapshot =
          pools.snapshot(connection -> attempt(connection, generation, tick, needsTables, read));
      if (snapshot.isPresent()) {
        return snapshot.get();
      }
      // This connection leads to a former primary, or the event is from before a failover or
      // restore.
      pools.reset();
      timeline.saw(tick);
      timeline.tick();
    }
  }

  private <T> Optional<Snapshot<T>> attempt(
      Connection connection, Generation generation, long tick, boolean needsTables, Read<T> read)
      throws SQLException {
    Head head = head(connection, generation.id());
    if (head.tick() < tick) {
      return Optional.empty();
    }
    timeline.saw(head.tick());
    Bound bound = models.getIfPresent(generation.id());
    if (bound == null
        || bound.schemaEpoch() != head.schemaEpoch()
        || !bound.physicalName().equals(generation.physicalName())) {
      bound = bind(connection, generation, head.schemaEpoch());
      models.put(generation.id(), bound);
    }
    if (needsTables) {
      locks.requireFree(connection, bound.tables());
    }
    try {
      return Optional.of(
          new Snapshot<>(
              generation,
              bound.model(),
              head.tick(),
              head.hasDeadLetters(),
              head.hasKeptCopies(),
              read.from(connection, bound.model())));
    } catch (SQLException e) {
      if (e.getErrorCode() == LockWaitException.CODE) {
        throw locks.blame(connection, bound.tables(), e);
      }
      models.invalidate(generation.id()); // Binding again names a dropped column or a lost grant.
      throw e;
    }
  }

  private Bound bind(Connection connection, Generation generation, int schemaEpoch)
      throws SQLException {
    locks.requireFree(
        connection, Stream.ofNullable(unboundFor.getIfPresent(generation.id())).toList());
    try {
      DocumentModel model = mysql.bind(generation.definition(), connection);
      return new Bound(
          generation.physicalName(),
          schemaEpoch,
          model,
          model.watches().stream().map(watch -> watch.table().name()).distinct().toList());
    } catch (LockWaitException e) {
      locks.note(e.table());
      unboundFor.put(generation.id(), e.table());
      throw e;
    }
  }

  private Head head(Connection connection, long generation) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(headSql + generation)) {
      if (!row.next()) {
        throw new GenerationGone(generation);
      }
      return new Head(row.getLong(1), row.getInt(2), row.getBoolean(3), row.getBoolean(4));
    }
  }
}
