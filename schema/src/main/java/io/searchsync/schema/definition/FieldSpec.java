package io.searchsync.schema.definition;

import io.searchsync.schema.sql.Aggregate;
import io.searchsync.schema.sql.Ordering;
import io.searchsync.schema.sql.SqlExpression;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** One entry of {@code fields}. */
public sealed interface FieldSpec {
  String name();

  String place();

  @Nullable ObjectNode mapping();

  /** Whose clock a date format without an offset shows. */
  @Nullable ZoneId timeZone();

  boolean counter();

  /** A column of the row, or an expression over its columns. */
  record Value(
      String name,
      String place,
      @Nullable ObjectNode mapping,
      @Nullable ZoneId timeZone,
      boolean counter,
      Located<SqlExpression> expression)
      implements FieldSpec {}

  /** Rows of another table. Exactly one of fields, value and aggregate is given. */
  record Joined(
      String name,
      String place,
      @Nullable ObjectNode mapping,
      @Nullable ZoneId timeZone,
      boolean counter,
      boolean many,
      Source source,
      @Nullable Source through,
      @Nullable Located<List<Ordering>> orderBy,
      @Nullable Long limit,
      List<FieldSpec> fields,
      @Nullable Located<SqlExpression> value,
      @Nullable Located<Aggregate> aggregate)
      implements FieldSpec {}
}
