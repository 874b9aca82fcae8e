package io.searchsync.check;

import io.searchsync.schema.catalog.Catalog;
import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.ColumnKind;
import io.searchsync.schema.catalog.Table;
import io.searchsync.schema.document.DocumentModel;
import io.searchsync.schema.model.Watch;
import io.searchsync.schema.value.MappingKind;
import io.searchsync.starter.ColumnSample;
import io.searchsync.trial.MappedField;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Values that their types allow, and that searches will not find as their user expects. */
final class ValueAdvice {
  private ValueAdvice() {}

  static List<String> of(DocumentModel model, Catalog catalog) throws SQLException {
    var advice = new ArrayList<String>();
    for (Watch watch : model.watches()) {
      for (int i = 0; i < watch.parentColumns().size() && !watch.listed(); i++) {
        Column parent = watch.parentColumns().get(i);
        Column own = watch.link().get(i);
        if (Set.of(ColumnKind.TEXT, ColumnKind.INTEGER)
            .equals(Set.copyOf(List.of(parent.kind(), own.kind())))) {
          advice.add(
              "%s: the join compares the text in %s with an integer. Text that is no whole number, such as the list '1,3', matches nothing. For such lists, add `split: \",\"`."
                  .formatted(watch.place(), (own.kind() == ColumnKind.TEXT ? own : parent).name()));
        }
      }
    }
    for (MappedField field : MappedField.all(model.definition(), model)) {
      Column column = field.column(model);
      String words =
          column == null || !field.isPlainColumn()
              ? null
              : ofField(field, catalog, field.table(model), column);
      if (words != null) {
        advice.add("%s: %s %s".formatted(field.spec().place(), field.path(), words));
      }
    }
    return advice;
  }

  private static @Nullable String ofField(
      MappedField field, Catalog catalog, Table table, Column column) throws SQLException {
    MappingKind kind = MappingKind.of(field.mapping());
    if (kind == MappingKind.BINARY && column.kind() == ColumnKind.BINARY) {
      if (new ColumnSample(catalog, table, column).isText()) {
        return "holds text, and is stored as base64, which cannot be searched. Add mapping: {type: text}.";
      }
      return column.dataType().endsWith("blob")
          ? "is binary data, which is stored in every document and cannot be searched. Remove it unless results need it."
          : null;
    }
    return kind == MappingKind.DATE
            && !field.mapping().path("format").asString("").matches(".*(epoch_second|HH).*")
            && new ColumnSample(catalog, table, column).looksLikeSeconds()
        ? "seems to count seconds, which the index reads as milliseconds, in January 1970. Add format: epoch_second to its mapping."
        : null;
  }
}
