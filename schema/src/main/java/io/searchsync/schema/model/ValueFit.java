package io.searchsync.schema.model;

import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.ColumnKind;
import io.searchsync.schema.key.KeyText;
import io.searchsync.schema.value.CellWriter;
import io.searchsync.schema.value.CheckedValues;
import io.searchsync.schema.value.DateFit;
import io.searchsync.schema.value.MappingKind;
import io.searchsync.schema.value.Misfit;
import io.searchsync.schema.value.Timestamps;
import io.searchsync.schema.value.ValueFormat;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Every type of MySQL against every kind of mapping: the value is sent as the mapping means it, or
 * the pair is refused. Where only some values fit, the others become dead letters, from here if the
 * index would misread them, and else from the index.
 */
final class ValueFit {
  /**
   * @param select SQL for the cell that the writer takes
   * @param revision how the index would have held the value otherwise under the first release
   */
  record Encoding(String select, CellWriter writer, @Nullable String revision) {}

  /** Milliseconds since 1970 have had this many digits since 1973. */
  private static final int MILLISECOND_DIGITS = 12;

  private final Column type;
  private final String sql;
  private final List<Column> operands;
  private final JsonNode mapping;
  private final MappingKind target;
  private final boolean inArray;
  private final ZoneId zone;
  private final @Nullable ZoneId shownZone;

  /**
   * @param inArray whether the values of several rows share the mapping
   * @param zone what DATETIME means
   * @param shownZone the field's {@code time-zone}
   */
  ValueFit(
      BoundValue value,
      JsonNode mapping,
      boolean inArray,
      ZoneId zone,
      @Nullable ZoneId shownZone) {
    this.type = value.type();
    this.sql = value.sql();
    this.operands = value.operands();
    this.mapping = mapping;
    this.target = MappingKind.of(mapping);
    this.inArray = inArray;
    this.zone = zone.normalized();
    this.shownZone = shownZone == null ? null : shownZone.normalized();
  }

  Encoding encoding() throws Misfit {
    boolean hasClock = type.kind() == ColumnKind.DATETIME || type.kind() == ColumnKind.TIMESTAMP;
    if (shownZone != null && !(hasClock && target == MappingKind.DATE)) {
      throw new Misfit(
          "has `time-zone`, which applies only to a DATETIME or TIMESTAMP that is mapped as a date. Remove it.");
    }
    return switch (type.kind()) {
      case INTEGER, DECIMAL, FLOAT, DOUBLE, BIT, YEAR -> {
        // A subfield reads the same digits, and would misread them as silently.
        for (JsonNode subfield : mapping.path("fields")) {
          var unused =
              new ValueFit(new BoundValue(sql, type, operands), subfield, inArray, zone, null)
                  .number();
        }
        yield number();
      }
      case DATE, DATETIME, TIMESTAMP -> date();
      case TIME -> time();
      case TEXT -> text();
      case BINARY -> bytes();
      case ENUM, SET -> labels();
      case JSON -> json();
      case GEOMETRY -> geometry();
      case OTHER -> plain(ValueFormat.STRING);
    };
  }

  private Encoding number() throws Misfit {
    CellWriter digits =
        type.kind() == ColumnKind.FLOAT
            ? ValueFormat.FLOAT
            : type.kind() == ColumnKind.DECIMAL
                    && type.scale() > 0
                    && type.size() > ValueFormat.DOUBLE_DIGITS
                ? ValueFormat.WIDE_DECIMAL
                : ValueFormat.AS_IS;
    return switch (target) {
      case FRACTIONAL_NUMBER, OTHER -> plain(digits);
      case BOOLEAN -> plain(ValueFormat.BOOLEAN);
      case WHOLE_NUMBER -> wholeNumber(digits);
      case DATE -> numberAsDate(digits);
      case TEXT, COMPLETION -> {
        if (type.columnType().contains("zerofill")) {
          yield new Encoding("CONCAT(" + sql + ")", ValueFormat.STRING, "keeps its leading zeros");
        }
        yield target == MappingKind.TEXT
            ? plain(digits)
            : new Encoding(KeyText.select(type, sql), ValueFormat.STRING, "is sent as text");
      }
      case VECTOR, POINT -> {
        require(inArray, "Build an array with `sql: JSON_ARRAY(...)`.");
        yield plain(digits);
      }
      case IP -> throw refusal("Spell the address with `sql: INET_NTOA(...)`.");
      case BINARY, OBJECT, SHAPE -> throw refusal("Map it as a number or as keyword.");
    };
  }

  private Encoding wholeNumber(CellWriter digits) throws Misfit {
    boolean fractional =
        type.kind() == ColumnKind.FLOAT
            || type.kind() == ColumnKind.DOUBLE
            || (type.kind() == ColumnKind.DECIMAL && type.scale() > 0);
    // An expression's type says little: price * 100 has decimals, all of them zero.
    if (fractional
        && type.position() >= 0
        && !cutsOnPurpose()
        && !type.columnType().contains(",0)")) {
      throw new Misfit(
          "is %s, and a mapping of type %s would cut off its fraction. Map it as double, or round it with `sql: ROUND(...)`."
              .formatted(type.columnType(), mappedType()));
    }
    return fractional ? withoutFractions(digits) : plain(digits);
  }

  private Encoding withoutFractions(CellWriter writer) {
    return plain(cutsOnPurpose() ? writer : CheckedValues.wholeNumbers(writer));
  }

  private boolean cutsOnPurpose() {
    return mapping.path("coerce").asBoolean(false);
  }

  private Encoding numberAsDate(CellWriter digits) throws Misfit {
    var dates = new DateFit(mapping);
    if (type.kind() == ColumnKind.YEAR) {
      dates.requireYear();
      return new Encoding(
          "NULLIF(" + KeyText.select(type, sql) + ", 0)", digits, "is null for the year 0000");
    }
    dates.requireNumber(countsSeconds());
    return plain(digits);
  }

  /** MySQL widens an expression over an INT to BIGINT, but only a product fills that width. */
  private boolean countsSeconds() {
    if (type.position() >= 0) {
      return isNarrow(type);
    }
    return !sql.contains("*")
        && (sql.contains("UNIX_TIMESTAMP(")
            || isNarrow(type)
            || (!operands.isEmpty() && operands.stream().allMatch(ValueFit::isNarrow)));
  }

  private static boolean isNarrow(Column number) {
    return switch (number.kind()) {
      case INTEGER -> !number.dataType().equals("bigint");
      case DECIMAL -> number.size() - number.scale() < MILLISECOND_DIGITS;
      case FLOAT -> true;
      default -> false;
    };
  }

  private Encoding date() throws Misfit {
    ZoneId meant = type.kind() == ColumnKind.DATETIME ? zone : ZoneOffset.UTC;
    Encoding iso =
        plain(
            type.kind() == ColumnKind.DATE
                ? Timestamps::date
                : (cell, json) -> Timestamps.dateTime(cell, meant, json));
    return switch (target) {
      case TEXT, COMPLETION, OTHER -> iso;
      case DATE -> {
        var dates = new DateFit(mapping);
        yield dates.readsIso(type, zone)
            ? iso
            : new Encoding(
                sql,
                dates.writer(type, zone, shownZone),
                "is written in its mapping's format, with MySQL on " + zone.getId());
      }
      case BOOLEAN -> throw refusal("Write a condition, such as `sql: ... IS NOT NULL`.");
      case WHOLE_NUMBER, FRACTIONAL_NUMBER ->
          throw refusal("Map it as date, or count seconds with `sql: UNIX_TIMESTAMP(...)`.");
      case BINARY, IP, OBJECT, VECTOR, POINT, SHAPE -> throw refusal("Map it as date.");
    };
  }

  private Encoding time() throws Misfit {
    switch (target) {
      case TEXT, COMPLETION, OTHER -> {}
      case DATE -> new DateFit(mapping).requireTime(type);
      default -> throw refusal("Map it as keyword, or count seconds with `sql: TIME_TO_SEC(...)`.");
    }
    return plain(ValueFormat.STRING);
  }

  /** Text spells numbers, dates, addresses, shapes and base64 as the index reads them. */
  private Encoding text() throws Misfit {
    switch (target) {
      case OBJECT, VECTOR -> {
        return new Encoding(sql, CheckedValues::parsed, "is parsed as JSON");
      }
      case WHOLE_NUMBER -> {
        return withoutFractions(ValueFormat.STRING);
      }
      case BOOLEAN ->
          require(type.size() >= "true".length(), "Write a condition, such as `sql: ... = 'Y'`.");
      case DATE -> DateFit.requireSound(mapping);
      default -> {}
    }
    return plain(ValueFormat.STRING);
  }

  private Encoding bytes() throws Misfit {
    return target == MappingKind.BINARY || target == MappingKind.OTHER
        ? plain(ValueFormat.BASE64)
        : new Encoding(
            sql,
            CheckedValues.utf8(text().writer(), type.dataType().equals("binary")),
            "is sent as text, not as base64");
  }

  private Encoding labels() throws Misfit {
    CellWriter writer = type.kind() == ColumnKind.SET ? ValueFormat.LABELS : ValueFormat.STRING;
    switch (target) {
      case BOOLEAN ->
          require(
              anyLabel(label -> label.matches("true|false")),
              "Write a condition, such as `sql: ... = 'Y'`.");
      case WHOLE_NUMBER, FRACTIONAL_NUMBER ->
          require(
              anyLabel(label -> label.matches("[-+]?[\\d.]+")),
              "Map it as keyword, or number its labels with `sql: ... + 0`.");
      case DATE -> DateFit.requireSound(mapping);
      case BINARY, OBJECT, VECTOR -> throw refusal("Map it as keyword.");
      default -> {}
    }
    return target == MappingKind.WHOLE_NUMBER ? withoutFractions(writer) : plain(writer);
  }

  /** The labels of an expression's result are unknown. */
  private boolean anyLabel(Predicate<String> test) {
    return type.labels().isEmpty() || type.labels().stream().anyMatch(test);
  }

  private Encoding json() {
    CellWriter writer = type.dataType().equals("json") ? ValueFormat.AS_IS : ValueFormat.JSON_TEXT;
    return switch (target) {
      case TEXT -> plain(CheckedValues::objectsAsText);
      case WHOLE_NUMBER -> withoutFractions(writer);
      default -> plain(writer);
    };
  }

  private Encoding geometry() throws Misfit {
    switch (target) {
      case SHAPE, OBJECT, OTHER -> {}
      case POINT -> require(type.dataType().matches("point|geometry"), "Map it as geo_shape.");
      default -> throw refusal("Map it as geo_shape, or spell it with `sql: ST_AsText(...)`.");
    }
    return new Encoding("ST_AsGeoJSON(" + sql + ")", ValueFormat.AS_IS, null);
  }

  private Encoding plain(CellWriter writer) {
    return new Encoding(KeyText.select(type, sql), writer, null);
  }

  private void require(boolean fits, String cure) throws Misfit {
    if (!fits) {
      throw refusal(cure);
    }
  }

  private Misfit refusal(String cure) {
    return new Misfit(
        "is %s, which a mapping of type %s cannot read. %s"
            .formatted(type.dataType(), mappedType(), cure));
  }

  private String mappedType() {
    return mapping.path("type").asString("");
  }
}
