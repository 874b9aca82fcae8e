package io.searchsync.write;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.searchsync.control.Generation;
import io.searchsync.control.GenerationGone;
import io.searchsync.control.Generations;
import io.searchsync.control.Indices;
import io.searchsync.schema.catalog.LockWaitException;
import io.searchsync.schema.catalog.TableName;
import io.searchsync.schema.document.DocumentModel;
import io.searchsync.source.Mysql;
import io.searchsync.source.TableLocks;
import io.searchsync.source.Timeline;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/**
 * Reads of a generation's tables, each with its definition bound to them and its place on the
 * timeline.
 */
@Component
public class Snapshots {
  /**
   * @param marks what the state said of the generation, no earlier than the snapshot was opened
   */
  public record Snapshot<T>(
      Generation generation,
      DocumentModel model,
      Timeline.Moment moment,
      Generations.Marks marks,
      T value) {
    /** The external version of whatever is written from it. */
    public long version() {
      return moment.version();
    }
  }

  /** Work inside the snapshot. */
  @FunctionalInterface
  public interface Read<T> {
    T from(Connection connection, DocumentModel model) throws SQLException;
  }

  /** A restore takes the generations' ids back, so that only the name tells two of them apart. */
  private record Bound(
      String physicalName, int schemaEpoch, DocumentModel model, List<TableName> tables) {}

  private final Mysql mysql;
  private final Timeline timeline;
  private final Indices indices;
  private final Generations generations;
  private final Cache<Long, Bound> models =
      Caffeine.newBuilder().expireAfterAccess(Duration.ofHours(1)).executor(Runnable::run).build();

  private final TableLocks locks = new TableLocks();

  /** The table whose lock has just kept a generation from being bound. */
  private final Cache<Long, TableName> unboundFor =
      Caffeine.newBuilder()
          .expireAfterAccess(Duration.ofMinutes(1))
          .executor(Runnable::run)
          .build();

  Snapshots(Mysql mysql, Timeline timeline, Indices indices, Generations generations) {
    this.mysql = mysql;
    this.timeline = timeline;
    this.indices = indices;
    this.generations = generations;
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
          timeline.snapshot(
              tick,
              (connection, moment) -> attempt(connection, moment, generation, needsTables, read));
      if (snapshot.isPresent()) {
        return snapshot.get();
      }
    }
  }

  /** Empty if the definition had to be bound first. */
  private <T> Optional<Snapshot<T>> attempt(
      Connection connection,
      Timeline.Moment moment,
      Generation generation,
      boolean needsTables,
      Read<T> read)
      throws SQLException {
    Generations.Marks marks = generations.marks(generation.id());
    Bound bound = models.getIfPresent(generation.id());
    if (bound == null
        || bound.schemaEpoch() != marks.schemaEpoch()
        || !bound.physicalName().equals(generation.physicalName())) {
      // This snapshot is older than the marks, and may lack the DDL that raised the epoch.
      connection.rollback();
      models.put(generation.id(), bind(connection, generation, marks.schemaEpoch()));
      return Optional.empty();
    }
    if (needsTables) {
      locks.requireFree(connection, bound.tables());
    }
    try {
      return Optional.of(
          new Snapshot<>(
              generation, bound.model(), moment, marks, read.from(connection, bound.model())));
    } catch (SQLException e) {
      if (e.getErrorCode() == LockWaitException.CODE) {
        throw locks.blame(connection, bound.tables(), e);
      }
      // Binding again names a dropped column or a lost grant.
      models.invalidate(generation.id());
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
}
