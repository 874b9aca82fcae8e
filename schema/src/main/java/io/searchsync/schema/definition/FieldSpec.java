package io.searchsync.schema.definition;

import io.searchsync.schema.sql.Aggregate;
import io.searchsync.schema.sql.SqlExpression;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** One entry of {@code fields}. */
public sealed interface FieldSpec {
  /**
   * What any kind of field may say.
   *
   * @param mapping its own, merged with what the top of the definition has for it
   * @param timeZone whose clock a date format without an offset shows
   * @param hidden whether it only serves expressions
   */
  record Traits(
      String name,
      String place,
      @Nullable ObjectNode mapping,
      @Nullable ZoneId timeZone,
      boolean counter,
      boolean hidden) {}

  Traits traits();

  /** Those directly below it. */
  default List<FieldSpec> fields() {
    return List.of();
  }

  default String name() {
    return traits().name();
  }

  default String place() {
    return traits().place();
  }

  default @Nullable ObjectNode mapping() {
    return traits().mapping();
  }

  /** These fields and all below them. */
  static Stream<FieldSpec> atAnyDepth(List<FieldSpec> fields) {
    return fields.stream()
        .flatMap(field -> Stream.concat(Stream.of(field), atAnyDepth(field.fields())));
  }

  /**
   * A column of the row, or an expression.
   *
   * @param split what separates the items of a text that is to be an array
   */
  record Value(Traits traits, Located<SqlExpression> expression, @Nullable String split)
      implements FieldSpec {}

  /** An object of the same row's fields. */
  record Group(Traits traits, List<FieldSpec> fields) implements FieldSpec {}

  /** The key that names a join's table. */
  enum Kind {
    ONE,
    MANY,
    ANCESTORS;

    public String key() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * Rows of another table. They give a value, or an aggregate, or else objects of the fields.
   *
   * @param sources the link tables, in order from the parent, and then the table itself
   * @param parent for ancestors, a row's columns and its parent's. The second of a pair is empty if
   *     only the first was named.
   * @param key names each row's entry in an object
   */
  record Joined(
      Traits traits,
      Kind kind,
      List<Source> sources,
      List<Source.JoinPair> parent,
      @Nullable Long limit,
      List<FieldSpec> fields,
      @Nullable Located<SqlExpression> key,
      @Nullable Located<SqlExpression> value,
      @Nullable Located<Aggregate> aggregate)
      implements FieldSpec {

    public Source source() {
      return sources.get(sources.size() - 1);
    }

    public boolean givesArray() {
      return kind != Kind.ONE && key == null && aggregate == null;
    }
  }
}
