package io.searchsync.source;

import static java.util.stream.Collectors.joining;

import io.searchsync.schema.Sql;
import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.ColumnKind;
import io.searchsync.schema.catalog.Table;
import io.searchsync.schema.document.DocumentModel;
import io.searchsync.schema.model.Watch;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds the joins for which MySQL must scan a table. */
public final class JoinIndexes {
  private JoinIndexes() {}

  /** A line for each, with the statement that adds the index. */
  public static List<String> missing(DocumentModel model) {
    var missing = new ArrayList<String>();
    for (Watch watch : model.watches().subList(1, model.watches().size())) {
      missingIndex(watch, watch.table(), watch.link(), "reading documents").ifPresent(missing::add);
      if (watch.listed()) {
        continue; // No index can find an id in a list.
      }
      missingIndex(
              watch,
              model.watches().get(watch.parent()).table(),
              watch.parentColumns(),
              "each change to " + watch.table().name())
          .ifPresent(missing::add);
    }
    return missing;
  }

  private static Optional<String> missingIndex(
      Watch watch, Table table, List<Column> columns, String cause) {
    if (table.indexes().stream()
        .anyMatch(
            index -> !index.columns().isEmpty() && columns.contains(index.columns().get(0)))) {
      return Optional.empty();
    }
    return Optional.of(
        "%s: the join has no index on %s, so %s scans that table. Run: %s"
            .formatted(
                watch.place(),
                table.name(),
                cause,
                table.alter(
                    columns.stream()
                        .map(JoinIndexes::keyPart)
                        .collect(joining(", ", "ADD INDEX (", ")")))));
  }

  /** MySQL indexes only the start of a long value. */
  private static String keyPart(Column column) {
    boolean tooLong =
        (column.kind() == ColumnKind.TEXT || column.kind() == ColumnKind.BINARY)
            && (column.size() > 255 || column.dataType().startsWith("tiny"));
    return Sql.quote(column.name()) + (tooLong ? "(63)" : "");
  }
}
