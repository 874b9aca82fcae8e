package io.searchsync.schema.model;

import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.ColumnKind;
import io.searchsync.schema.value.CellWriter;
import io.searchsync.schema.value.SplitText;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** A field that documents show, bound to its tables. */
public sealed interface Field {
  String name();

  /** The names from the document's top down to this field, joined by dots. */
  String path();

  /** The fields that one row gives, with those of its groups in the place of each group. */
  static Stream<Field> ofRow(List<Field> fields) {
    return fields.stream()
        .flatMap(field -> field instanceof Group group ? ofRow(group.fields()) : Stream.of(field));
  }

  /**
   * A value of one row.
   *
   * @param type the column, or one that describes the expression's result
   * @param namesJoins whether its SQL holds subqueries
   * @param select SQL for the cell that the writer takes
   */
  record Scalar(
      String name,
      String path,
      String sql,
      boolean namesJoins,
      Column type,
      ObjectNode mapping,
      String select,
      CellWriter writer)
      implements Field {
    boolean isArray() {
      return type.kind() == ColumnKind.SET || writer instanceof SplitText;
    }
  }

  /** An object of the same row's fields. */
  record Group(String name, String path, List<Field> fields, @Nullable ObjectNode mapping)
      implements Field {}

  /** What a parent gets of the rows that it joins. */
  enum Form {
    /** The first, or null. */
    ONE,
    /** An aggregate that is null over no rows. */
    TOTAL,
    /** An aggregate that is 0 over no rows. */
    COUNT,
    ARRAY,
    /** An object with an entry for each key. */
    KEYED,
    /** An array of each row's ancestors and itself. */
    PATH;

    public boolean isAggregate() {
      return this == TOTAL || this == COUNT;
    }

    public boolean isArray() {
      return this == ARRAY || this == PATH;
    }

    /** As opposed to an array or an object of many rows. */
    public boolean isSingle() {
      return this == ONE || isAggregate();
    }
  }

  /**
   * The rows of a table; the root too.
   *
   * @param key SQL for each row's key, if the form has keys
   * @param value what each row gives instead of an object of fields
   */
  record Branch(
      String name,
      String path,
      JoinedRows rows,
      List<Field> fields,
      @Nullable String key,
      @Nullable Scalar value,
      @Nullable ObjectNode mapping)
      implements Field {
    public TableUse use() {
      return rows.last();
    }

    public Form form() {
      return rows.form();
    }
  }
}
