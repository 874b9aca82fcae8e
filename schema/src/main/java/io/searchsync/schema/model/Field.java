package io.searchsync.schema.model;

import io.searchsync.schema.catalog.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** A field of a document, bound to its tables. */
public sealed interface Field {
  String name();

  /** The names from the document's top down to this field, joined by dots. */
  String path();

  /**
   * A value of one row.
   *
   * @param type the column, or one that describes the expression's result
   */
  record Scalar(
      String name,
      String path,
      String sql,
      Column type,
      ObjectNode mapping,
      ValueFit.Encoding encoding)
      implements Field {}

  /**
   * The rows of a table; the root too.
   *
   * @param uses the link table, if any, then the table itself
   * @param value what each row gives instead of an object of fields
   * @param order SQL that orders the rows totally; empty if there can be only one
   */
  record Branch(
      String name,
      String path,
      List<TableUse> uses,
      boolean array,
      List<Field> fields,
      @Nullable Scalar value,
      String order,
      @Nullable Long limit,
      @Nullable ObjectNode mapping,
      boolean counts)
      implements Field {
    public TableUse use() {
      return uses.get(uses.size() - 1);
    }
  }
}
