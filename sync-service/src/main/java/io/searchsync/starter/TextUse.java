package io.searchsync.starter;

import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.ColumnKind;
import io.searchsync.schema.catalog.Table;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * What a short text column seems to be for, where that spares indexing it both as words and whole.
 */
public enum TextUse {
  IDENTIFIER,
  PROSE,
  UNKNOWN;

  /** The most characters whose UTF-8 always fits in one term. */
  private static final int LONGEST_TERM = 8191;

  private static final int SHORTEST_PROSE = 1000;
  private static final Pattern IDENTIFIERS =
      Pattern.compile(
          "(?i)(.*_)?(id|uuid|guid|code|sku|slug|url|status|state|type|isbn|ean|currency)");

  /** Unknown too for a column that is indexed only once as it is. */
  public static TextUse of(Table table, Column column) {
    if (column.kind() != ColumnKind.TEXT
        || column.dataType().endsWith("text")
        || table.rowKey().contains(column)) {
      return UNKNOWN;
    }
    if (IDENTIFIERS.matcher(column.name()).matches()) {
      return IDENTIFIER;
    }
    return column.size() >= SHORTEST_PROSE ? PROSE : UNKNOWN;
  }

  /** The mapping that {@code init} writes and {@code check} advises, as YAML. */
  public Optional<String> mapping(Column column) {
    return switch (this) {
      case IDENTIFIER ->
          Optional.of(
              column.size() > LONGEST_TERM
                  ? "{type: keyword, ignore_above: " + LONGEST_TERM + "}"
                  : "{type: keyword}");
      case PROSE -> Optional.of("{type: text}");
      case UNKNOWN -> Optional.empty();
    };
  }
}
