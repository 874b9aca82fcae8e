package io.searchsync.binlog;

import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.ColumnKind;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A column that an ALTER TABLE declares again under its own name, as it must to change a comment.
 *
 * @param words the declaration, as {@link SqlWords#takeClause} gives it
 */
public record Redefinition(String column, List<String> words) {
  private static final Map<String, String> SYNONYMS =
      Map.of(
          "INTEGER", "INT", "BOOL", "TINYINT", "BOOLEAN", "TINYINT", "NUMERIC", "DECIMAL", "DEC",
          "DECIMAL");

  /** Attributes under which the server may fill in values of its own. */
  private static final Set<String> FILLING =
      Set.of("AUTO_INCREMENT", "SERIAL", "AS", "PRIMARY", "KEY");

  boolean moves() {
    return words.contains("FIRST") || words.contains("AFTER");
  }

  /**
   * Whether it leaves every value alone, given that the column was as described before or after.
   *
   * @param strict whether the session would have failed rather than replace a NULL
   * @param describedBefore whether {@code described} is known to be from before the statement
   */
  public boolean keepsValues(Column described, boolean strict, boolean describedBefore) {
    // Under older defaults a TIMESTAMP is NOT NULL unless it says otherwise, and no mode refuses to
    // fill it in.
    boolean timestamp = described.kind() == ColumnKind.TIMESTAMP;
    boolean takesNulls =
        Collections.indexOfSubList(words, List.of("NOT", "NULL")) < 0
            && (!timestamp || words.contains("NULL"));
    boolean keepsNulls =
        takesNulls || (describedBefore && !described.nullable()) || (strict && !timestamp);
    return keepsNulls
        && type(words).equals(type(new SqlWords(described.columnType()).takeClause()))
        && Collections.disjoint(words, FILLING)
        && names(described.charset(), "CHARACTER", "SET")
        && names(described.charset(), "CHARSET")
        && names(described.collation(), "COLLATE");
  }

  /** The type's name, arguments and sign. An integer's display width changes no value. */
  private static List<Object> type(List<String> words) {
    if (words.isEmpty()) {
      return List.of();
    }
    String name = SYNONYMS.getOrDefault(words.get(0), words.get(0));
    boolean arguments = !name.endsWith("INT") && words.indexOf("(") == 1 && words.contains(")");
    return List.of(
        name,
        arguments ? words.subList(1, words.indexOf(")")) : List.of(),
        words.contains("UNSIGNED") || words.contains("ZEROFILL"));
  }

  /** Whether the word after these keywords, if they are there, is the given name. */
  private boolean names(@Nullable String name, String... keywords) {
    int at = Collections.indexOfSubList(words, List.of(keywords));
    return at < 0
        || (name != null
            && words.stream()
                .skip(at + keywords.length)
                .limit(1)
                .map(Redefinition::spelledOut)
                .anyMatch(spelledOut(name)::equals));
  }

  private static String spelledOut(String charsetOrCollation) {
    return charsetOrCollation
        .toLowerCase(Locale.ROOT)
        .replace("'", "")
        .replaceFirst("^utf8(?!mb)", "utf8mb3");
  }
}
