package io.searchsync.capture;

import io.searchsync.schema.catalog.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a logged statement may have done to tables. It reads just enough to tell, and takes anything
 * unfamiliar as {@link Reach#UNKNOWN}, so no statement can stop the sync.
 *
 * @param tables the tables that it names
 * @param columns the columns that it drops, renames or redefines
 * @param database the database that it drops
 */
record StatementEffect(
    Reach reach, List<TableName> tables, List<String> columns, @Nullable String database) {
  enum Reach {
    NOTHING,
    /** A table that did not exist, so no earlier rows of it can have been misread. */
    NEW_TABLE,
    /** Columns, keys or indexes. */
    STRUCTURE,
    /** Rows have come or gone without row events. */
    ROWS,
    /** Any row of any table, since triggers and functions may have run. */
    UNKNOWN
  }

  private static final StatementEffect NOTHING = of(Reach.NOTHING, List.of());

  /** On a partition or tablespace. REORGANIZE drops the rows that no new list takes. */
  private static final Set<String> ROW_MOVING_ACTIONS =
      Set.of("DROP", "TRUNCATE", "DISCARD", "IMPORT", "REORGANIZE");

  static StatementEffect parse(String sql, String defaultDatabase) {
    var words = new SqlWords(sql);
    if (words.accept("SET")) {
      if (!words.accept("STATEMENT")) {
        return NOTHING;
      }
      words.skipPast("FOR");
    }
    String verb = words.keyword();
    var unused = words.take();
    return switch (verb) {
      case "",
          "BEGIN",
          "START",
          "COMMIT",
          "ROLLBACK",
          "SAVEPOINT",
          "RELEASE",
          "XA",
          "GRANT",
          "REVOKE",
          "FLUSH",
          "ANALYZE",
          "OPTIMIZE",
          "REPAIR",
          "INSTALL",
          "UNINSTALL" ->
          NOTHING;
      case "TRUNCATE" -> {
        words.skip("TABLE");
        yield of(Reach.ROWS, List.of(words.takeTable(defaultDatabase)));
      }
      case "CREATE", "ALTER", "DROP", "RENAME" -> definition(verb, words, defaultDatabase);
      default -> of(Reach.UNKNOWN, List.of());
    };
  }

  private static StatementEffect definition(String verb, SqlWords words, String defaultDatabase) {
    boolean replacing = words.accept("OR");
    words.skip("REPLACE", "ONLINE", "UNIQUE", "FULLTEXT", "SPATIAL");
    boolean ignoring = words.accept("IGNORE");
    if (words.accept("DATABASE", "SCHEMA")) {
      words.skip("IF", "EXISTS");
      return verb.equals("DROP") || replacing
          ? new StatementEffect(Reach.ROWS, List.of(), List.of(), words.take())
          : NOTHING;
    }
    if (words.accept("INDEX")) {
      words.skipPast("ON");
      return of(Reach.STRUCTURE, List.of(words.takeTable(defaultDatabase)));
    }
    if (!words.accept("TABLE", "TABLES")) {
      return NOTHING;
    }
    words.skip("IF", "NOT", "EXISTS");
    var tables = new ArrayList<>(List.of(words.takeTable(defaultDatabase)));
    if (verb.equals("ALTER")) {
      return alteration(words, tables, ignoring, defaultDatabase);
    }
    if (verb.equals("CREATE")) {
      return of(replacing ? Reach.ROWS : Reach.NEW_TABLE, tables);
    }
    while (!words.ended()) {
      if (words.accept(",", "TO")) {
        tables.add(words.takeTable(defaultDatabase));
      } else {
        var unused = words.take();
      }
    }
    return of(Reach.ROWS, tables);
  }

  private static StatementEffect alteration(
      SqlWords words, List<TableName> tables, boolean dropsDuplicates, String defaultDatabase) {
    var columns = new ArrayList<String>();
    boolean rows = dropsDuplicates;
    while (!words.ended()) {
      String action = words.keyword();
      var unused = words.take();
      if (action.equals("TABLE")) { // EXCHANGE PARTITION p WITH TABLE t
        tables.add(words.takeTable(defaultDatabase));
        rows = true;
      } else if (ROW_MOVING_ACTIONS.contains(action) && words.accept("PARTITION", "TABLESPACE")) {
        rows = true;
      } else if (action.equals("RENAME")
          && !Set.of("COLUMN", "INDEX", "KEY").contains(words.keyword())) {
        words.skip("TO", "AS");
        tables.add(words.takeTable(defaultDatabase));
        rows = true;
      } else if (Set.of("DROP", "CHANGE", "MODIFY", "RENAME").contains(action)) {
        words.skip("COLUMN", "IF", "EXISTS");
        columns.add(words.take());
      }
    }
    return new StatementEffect(rows ? Reach.ROWS : Reach.STRUCTURE, tables, columns, null);
  }

  private static StatementEffect of(Reach reach, List<TableName> tables) {
    return new StatementEffect(reach, tables, List.of(), null);
  }
}
