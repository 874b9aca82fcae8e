package io.searchsync.schema.catalog;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads foreign keys from SHOW CREATE TABLE. MariaDB's information_schema hides their rules from an
 * account that has only SELECT.
 */
final class ForeignKeys {
  private static final String NAME = "`(?:[^`]|``)*+`";
  private static final String NAMES = "\\(((?:" + NAME + "(?:, ?)?)+)\\)";
  private static final String ACTION = "(CASCADE|SET NULL|SET DEFAULT|RESTRICT|NO ACTION)";
  private static final Pattern QUOTED = Pattern.compile(NAME);
  private static final Pattern CONSTRAINT =
      Pattern.compile(
          "\\n +CONSTRAINT (%1$s) FOREIGN KEY %2$s REFERENCES (?:(%1$s)\\.)?(%1$s) %2$s(?: ON DELETE %3$s)?(?: ON UPDATE %3$s)?"
              .formatted(NAME, NAMES, ACTION));

  private ForeignKeys() {}

  static List<ForeignKey> parse(String createTable, String database, List<Column> columns) {
    List<ForeignKey> keys = new ArrayList<>();
    Matcher key = CONSTRAINT.matcher(createTable);
    while (key.find()) {
      keys.add(
          new ForeignKey(
              unquote(key.group(1)),
              names(key.group(2)).stream()
                  .map(name -> Table.find(columns, name).orElseThrow())
                  .toList(),
              new TableName(
                  key.group(3) == null ? database : unquote(key.group(3)), unquote(key.group(4))),
              names(key.group(5)),
              action(key.group(6)),
              action(key.group(7))));
    }
    return List.copyOf(keys);
  }

  private static List<String> names(String list) {
    return QUOTED.matcher(list).results().map(name -> unquote(name.group())).toList();
  }

  private static String unquote(String name) {
    return name.substring(1, name.length() - 1).replace("``", "`");
  }

  private static ForeignKey.Action action(@Nullable String rule) {
    if ("CASCADE".equals(rule)) {
      return ForeignKey.Action.CASCADE;
    }
    return "SET NULL".equals(rule) ? ForeignKey.Action.SET_NULL : ForeignKey.Action.NONE;
  }
}
