package io.searchsync.write;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.searchsync.control.Generation;
import io.searchsync.control.Indices;
import io.searchsync.control.SourceClock;
import io.searchsync.schema.Sql;
import io.searchsync.schema.document.DocumentModel;
import io.searchsync.source.Mysql;
import io.searchsync.source.Pools;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Optional;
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
  private record Bound(String physicalName, int schemaEpoch, DocumentModel model) {}

  private final Pools pools;
  private final Mysql mysql;
  private final SourceClock clock;
  private final Indices indices;
  private final String headSql;
  private final Cache<Long, Bound> models =
      Caffeine.newBuilder().expireAfterAccess(Duration.ofHours(1)).executor(Runnable::run).build();

  Snapshots(Pools pools, Mysql mysql, SourceClock clock, Indices indices) {
    this.pools = pools;
    this.mysql = mysql;
    this.clock = clock;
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
    return read(generation, 0, (connection, model) -> model).value();
  }

  /**
   * Runs {@code read} in a snapshot that holds every change up to {@code tick}.
   *
   * @throws GenerationGone if nothing may be written to the generation any more
   */
  public <T> Snapshot<T> read(long generationId, long tick, Read<T> read) {
    Generation generation = generation(generationId);
    while (true) {
      Optional<Snapshot<T>> snapshot =
          pools.snapshot(connection -> attempt(connection, generation, tick, read));
      if (snapshot.isPresent()) {
        return snapshot.get();
      }
      // This connection leads to a former primary, or the event is from before a failover or
      // restore.
      pools.reset();
      clock.saw(tick);
      clock.tick();
    }
  }

  private <T> Optional<Snapshot<T>> attempt(
      Connection connection, Generation generation, long tick, Read<T> read) throws SQLException {
    Head head = head(connection, generation.id());
    if (head.tick() < tick) {
      return Optional.empty();
    }
    clock.saw(head.tick());
    Bound bound = models.getIfPresent(generation.id());
    if (bound == null
        || bound.schemaEpoch() != head.schemaEpoch()
        || !bound.physicalName().equals(generation.physicalName())) {
      bound =
          new Bound(
              generation.physicalName(),
              head.schemaEpoch(),
              mysql.bind(generation.definition(), connection));
      models.put(generation.id(), bound);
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
      models.invalidate(generation.id()); // Binding again names a dropped column or a lost grant.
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
