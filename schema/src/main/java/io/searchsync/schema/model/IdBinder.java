package io.searchsync.schema.model;

import static java.util.stream.Collectors.joining;

import io.searchsync.schema.Sql;
import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.Index;
import io.searchsync.schema.catalog.Table;
import io.searchsync.schema.definition.IdTemplate;
import io.searchsync.schema.key.IdPattern;
import io.searchsync.schema.key.Identity;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds a definition's {@code id}, and refuses one that two rows could share, or a row lack. */
final class IdBinder {
  private IdBinder() {}

  /** After a problem it gives the table's key, so that binding can go on. */
  static Identity bind(Table table, @Nullable IdTemplate id, BindingProblems problems) {
    var byKey = new Identity(table.rowKey());
    if (id == null) {
      return byKey;
    }
    List<Column> columns =
        id.columns().stream()
            .flatMap(name -> Stream.ofNullable(problems.keyColumn(table, name, id.place())))
            .toList();
    if (columns.size() < id.columns().size()) {
      return byKey;
    }
    var pattern = new IdPattern(columns, id.texts());
    Optional<Index> key = table.keyAmong(pattern.readable());
    String problem = problem(table, columns, key.isPresent());
    if (problem != null) {
      problems.add(id.place(), problem);
      return byKey;
    }
    return new Identity(pattern, key.orElseThrow().columns(), table.rowKey());
  }

  private static @Nullable String problem(Table table, List<Column> columns, boolean unambiguous) {
    for (Column column : columns) {
      if (column.nullable()) {
        return "`id` uses the column '%s', which may be NULL, and such a row would have no id. Make the column NOT NULL, or choose another."
            .formatted(column.name());
      }
    }
    if (!table.isUnique(columns)) {
      return "`id` covers no unique key of %s, so two rows could give one id. Add the columns of a key to it, or run: %s"
          .formatted(
              table.name(),
              table.alter(
                  columns.stream()
                      .map(column -> Sql.quote(column.name()))
                      .collect(joining(", ", "ADD UNIQUE (", ")"))));
    }
    return unambiguous
        ? null
        : "`id` is ambiguous: two rows could give one id, since nothing shows where one value ends and the next begins. Put numbers first, each with a separator such as _ after it, and at most one text last.";
  }
}
