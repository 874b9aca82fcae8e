package io.searchsync.write;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.searchsync.base.Cure;
import io.searchsync.control.Generation;
import io.searchsync.control.GenerationGone;
import io.searchsync.control.Generations;
import io.searchsync.control.Indices;
import io.searchsync.schema.InvalidDefinitionException;
import io.searchsync.schema.Problem;
import io.searchsync.schema.catalog.LockWaitException;
import io.searchsync.schema.catalog.TableName;
import io.searchsync.schema.document.DocumentModel;
import io.searchsync.source.Mysql;
import io.searchsync.source.Pools;
import io.searchsync.source.Scans;
import io.searchsync.source.TableLocks;
import io.searchsync.source.Timeline;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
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
  private final Scans scans;
  private final Pools pools;
  private final Indices indices;
  private final Generations generations;
  private final Cache<Long, Bound> models =
      Caffeine.newBuilder().expireAfterAccess(Duration.ofHours(1)).executor(Runnable::run).build();

  private final TableLocks locks = new TableLocks();
  private final TableLocks replicaLocks = new TableLocks();

  /** The table whose lock has just kept a generation from being bound. */
  private final Cache<Long, TableName> unboundFor =
      Caffeine.newBuilder()
          .expireAfterAccess(Duration.ofMinutes(1))
          .executor(Runnable::run)
          .build();

  Snapshots(
      Mysql mysql,
      Timeline timeline,
      Scans scans,
      Pools pools,
      Indices indices,
      Generations generations) {
    this.scans = scans;
    this.pools = pools;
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
    return bound(generation(generation)).model();
  }

  /**
   * Runs {@code read} in a snapshot that holds every change up to {@code tick}.
   *
   * @throws GenerationGone if nothing may be written to the generation any more
   * @throws TableLocked if another session keeps one of its tables locked
   */
  public <T> Snapshot<T> read(long generationId, long tick, Read<T> read) {
    Generation generation = generation(generationId);
    return onceBound(generation, () -> timeline.snapshot(tick, attempt(generation, locks, read)));
  }

  /**
   * As {@link #read}, for a load or a pass, which may be on a replica.
   *
   * @param work equal for all reads of one task or job
   * @throws Scans.Paused if the replica is not ready for it
   */
  public <T> Snapshot<T> scan(long generationId, Object work, long tick, Read<T> read) {
    Generation generation = generation(generationId);
    TableLocks there = scans.onReplica() ? replicaLocks : locks;
    return onceBound(
        generation, () -> scans.snapshot(work, tick, attempt(generation, there, read)));
  }

  private <T> Snapshot<T> onceBound(
      Generation generation, Supplier<Optional<Snapshot<T>>> attempt) {
    while (true) {
      Optional<Snapshot<T>> snapshot = attempt.get();
      if (snapshot.isPresent()) {
        return snapshot.get();
      }
      var unused = bound(generation);
    }
  }

  /** Binds in a snapshot of its own, since an older one may lack the DDL that raised the epoch. */
  private Bound bound(Generation generation) {
    Generations.Marks marks = generations.marks(generation.id());
    Bound bound = boundFor(generation, marks);
    if (bound == null) {
      // Another instance may have changed the definition with the epoch.
      Generation current =
          generation.schemaEpoch() == marks.schemaEpoch()
              ? generation
              : indices
                  .refresh()
                  .generation(generation.id())
                  .orElseThrow(() -> new GenerationGone(generation.id()));
      bound = pools.snapshot(connection -> bind(connection, current));
      models.put(generation.id(), bound);
    }
    return bound;
  }

  private @Nullable Bound boundFor(Generation generation, Generations.Marks marks) {
    Bound bound = models.getIfPresent(generation.id());
    return bound != null
            && bound.schemaEpoch() == marks.schemaEpoch()
            && bound.physicalName().equals(generation.physicalName())
        ? bound
        : null;
  }

  /** Gives nothing if the definition has to be bound first. */
  private <T> Timeline.Read<Optional<Snapshot<T>>> attempt(
      Generation generation, TableLocks locks, Read<T> read) {
    return (connection, moment) -> {
      Generations.Marks marks = generations.marks(generation.id());
      Bound bound = boundFor(generation, marks);
      if (bound == null) {
        return Optional.empty();
      }
      locks.requireFree(connection, bound.tables());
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
    };
  }

  private Bound bind(Connection connection, Generation generation) throws SQLException {
    locks.requireFree(
        connection, Stream.ofNullable(unboundFor.getIfPresent(generation.id())).toList());
    try {
      DocumentModel model = mysql.bind(generation.definition(), connection);
      return new Bound(
          generation.physicalName(),
          generation.schemaEpoch(),
          model,
          model.watches().stream().map(watch -> watch.table().name()).distinct().toList());
    } catch (LockWaitException e) {
      locks.note(e.table());
      unboundFor.put(generation.id(), e.table());
      throw e;
    } catch (InvalidDefinitionException e) {
      throw e.lacksColumn()
          ? e.adding(
              new Problem(
                  generation.definition().file(),
                  "If a column was renamed, add `renamed: {old_name: new_name}` beside its table and apply that, which needs no rebuild. If it was dropped, take it out of the definition and apply that with "
                      + Cure.IN_PLACE
                      + "."))
          : e;
    }
  }
}
