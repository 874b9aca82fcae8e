package io.searchsync.repair;

import io.searchsync.base.Failures;
import io.searchsync.config.BadInputException;
import io.searchsync.control.Task;
import io.searchsync.control.TaskKind;
import io.searchsync.job.TaskHandler;
import io.searchsync.reconciler.Copy;
import io.searchsync.schema.InvalidDefinitionException;
import io.searchsync.schema.document.DocumentModel;
import io.searchsync.schema.key.KeyRange;
import io.searchsync.schema.key.RootRow;
import io.searchsync.schema.read.DocumentReader;
import io.searchsync.write.DocumentWriter;
import io.searchsync.write.Snapshots;
import io.searchsync.write.Stale;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.node.ObjectNode;

/** Rewrites a list of ids, or the rows of a range that meet a condition. */
@Component
class ResyncTask implements TaskHandler {

  /** The key in the job's result that says why the condition failed on some rows. */
  static final String REFUSAL = "refusal";

  static final class WhereRefused extends BadInputException {
    WhereRefused(String message) {
      super(message);
    }
  }

  /**
   * @param where null if {@code ids} says which
   */
  record Spec(List<String> ids, @Nullable String where, KeyRange keys) {}

  private final Sides sides;
  private final Snapshots snapshots;
  private final DocumentWriter writer;

  ResyncTask(Sides sides, Snapshots snapshots, DocumentWriter writer) {
    this.sides = sides;
    this.snapshots = snapshots;
    this.writer = writer;
  }

  @Override
  public TaskKind kind() {
    return TaskKind.RESYNC;
  }

  @Override
  public Outcome step(Task task, int pageSize, long tick) {
    Spec spec = task.spec(Spec.class);
    String where = spec.where();
    if (where == null) {
      int taken = Math.min(pageSize, spec.ids().size());
      List<String> rest = spec.ids().subList(taken, spec.ids().size());
      return rewrite(
          task,
          spec.ids().subList(0, taken),
          true,
          rest.isEmpty() ? null : new Spec(rest, null, spec.keys()),
          tick);
    }
    Snapshots.Snapshot<List<RootRow>> page;
    try {
      page =
          snapshots.read(
              task.generation(),
              tick,
              (connection, model) -> matching(connection, model, spec.keys(), where, pageSize));
    } catch (WhereRefused e) {
      return Outcome.finished(0).tallying(result -> result.put(REFUSAL, e.getMessage()));
    }
    List<RootRow> rows = page.value();
    Spec next =
        rows.size() < pageSize
            ? null
            : new Spec(
                List.of(),
                where,
                new KeyRange(rows.get(rows.size() - 1).key(), spec.keys().upTo()));
    List<String> ids = rows.stream().map(row -> row.id().text()).toList();
    return rewrite(task, ids, page.model().routing() != null, next, tick);
  }

  /** Unlike an outage, a fault in the condition would fail for ever. */
  static List<RootRow> matching(
      Connection connection, DocumentModel model, KeyRange keys, String where, int most)
      throws SQLException {
    try {
      return model.reader().rows(connection, keys, model.filter(where), most);
    } catch (InvalidDefinitionException e) {
      throw new WhereRefused(Failures.describe(e));
    } catch (SQLException e) {
      if (e instanceof java.sql.SQLSyntaxErrorException || DocumentReader.causedByValues(e)) {
        throw new WhereRefused("where: MySQL refuses it: " + e.getMessage());
      }
      throw e;
    }
  }

  /**
   * @param anywhere whether to look for copies under other routings, which the rewrite would leave
   *     behind
   */
  private Outcome rewrite(
      Task task, List<String> ids, boolean anywhere, @Nullable Spec next, long tick) {
    Map<String, List<Copy>> copies =
        anywhere ? sides.index(task.generation()).copies(ids) : Map.of();
    List<Stale> stale =
        ids.stream()
            .flatMap(id -> Repairs.everywhere(id, copies.getOrDefault(id, List.of())))
            .toList();
    int refused = writer.write(task.generation(), stale, tick).size();
    return new Outcome(
        next, ids.size(), result -> tally(result, ids.size() - refused, refused), Duration.ZERO);
  }

  static void tally(ObjectNode result, int rewritten, int deadLettered) {
    result
        .put("rewritten", result.path("rewritten").asLong(0) + rewritten)
        .put("deadLettered", result.path("deadLettered").asLong(0) + deadLettered);
  }
}
