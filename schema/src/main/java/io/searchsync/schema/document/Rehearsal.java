package io.searchsync.schema.document;

import io.searchsync.schema.InvalidDefinitionException;
import io.searchsync.schema.key.KeyRange;
import io.searchsync.schema.key.Rows;
import io.searchsync.schema.model.BindingProblems;
import io.searchsync.schema.model.Field;
import io.searchsync.schema.model.Probe;
import io.searchsync.schema.model.Watch;
import io.searchsync.schema.read.NodeQuery;
import io.searchsync.schema.read.RootQuery;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;

/**
 * Runs each query that a model generates, asking for no rows. Reading documents would not do: a
 * join runs only when a row leads to it, and a fan-out only when a joined row changes.
 */
final class Rehearsal {
  private interface Query {
    void run() throws SQLException;
  }

  private final Connection connection;
  private final BindingProblems problems = new BindingProblems();

  Rehearsal(Connection connection) {
    this.connection = connection;
  }

  /**
   * @throws InvalidDefinitionException with each query that MySQL rejects
   */
  void run(DocumentModel model, RootQuery root) throws SQLException {
    String place = root.branch.use().place;
    attempt(place, "reads documents", () -> execute(root.byIds(List.of())));
    attempt(place, "reads documents", () -> execute(root.range(KeyRange.ALL, 0)));
    attempt(place, "cuts key ranges", () -> model.ranges().boundary(connection, null, 1));
    joins(root.layout.children());
    for (Watch watch : model.watches()) {
      List<List<String>> anyRow = List.of(Collections.nCopies(watch.link().size(), "10"));
      attempt(
          watch.place(),
          "leads from a change in " + watch.table().name() + " to its documents",
          () -> model.fanOut().page(connection, watch.number(), anyRow, null, 0));
    }
    problems.throwIfAny();
  }

  private void joins(List<NodeQuery> nodes) throws SQLException {
    for (NodeQuery node : nodes) {
      Field.Branch branch = node.branch();
      for (String sql : node.statements(List.of())) {
        attempt(branch.use().place, "reads " + branch.path(), () -> execute(sql));
      }
      joins(node.children());
    }
  }

  private void attempt(String place, String purpose, Query query) throws SQLException {
    try {
      query.run();
    } catch (SQLException e) {
      if (!Probe.isRejection(e)) {
        throw e;
      }
      problems.add(
          place,
          "MySQL rejects the query that %s: %s. Mend the SQL or the join here; `searchsync preview --sql` prints the queries."
              .formatted(purpose, e.getMessage()));
    }
  }

  private void execute(String sql) throws SQLException {
    Rows.each(connection, sql, row -> {});
  }
}
