package io.searchsync.binlog;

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
 * @param creates whether it creates the table
 * @param columns what it does to columns
 * @param database the database that it drops
 */
public record StatementEffect(
    Reach reach,
    List<TableName> tables,
    boolean creates,
    Columns columns,
    @Nullable String database) {

  /**
   * @param replaced those that it drops or renames
   * @param rearranged whether rows logged before it may be misread by the table as it is
   *     afterwards, or may have cascaded otherwise
   */
  public record Columns(List<String> replaced, List<Redefinition> redefined, boolean rearranged) {
    static final Columns UNTOUCHED = new Columns(List.of(), List.of(), false);
  }

  public enum Reach {
    NOTHING,
    /** A table that did not exist, so no earlier rows of it can have been misread. */
    NEW_TABLE,
    /** Columns, keys, indexes or options. */
    STRUCTURE,
    /** Rows have come or gone without row events. */
    ROWS,
    /** Any row of any table, since triggers and functions may have run. */
    UNKNOWN
  }

  private static final StatementEffect NOTHING = of(Reach.NOTHING, List.of());

  /** It can have no triggers. Amazon RDS logs its heartbeat there as statements. */
  private static final String SERVERS_DATABASE = "mysql";

  /** On a partition or tablespace. REORGANIZE drops the rows that no new list takes. */
  private static final Set<String> ROW_MOVING_ACTIONS =
      Set.of("DROP", "TRUNCATE", "DISCARD", "IMPORT", "REORGANIZE");

  private static final Set<String> REARRANGING_WORDS =
      Set.of("FIRST", "AFTER", "CONVERT", "FOREIGN", "REFERENCES", "PRIMARY", "VERSIONING");

  public static StatementEffect parse(String sql, String defaultDatabase) {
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
          "REPAIR",
          "INSTALL",
          "UNINSTALL" ->
          NOTHING;
      case "OPTIMIZE" -> {
        words.skip("LOCAL", "TABLE", "TABLES");
        yield of(Reach.STRUCTURE, tableList(words, defaultDatabase));
      }
      case "TRUNCATE" -> {
        words.skip("TABLE");
        yield of(Reach.ROWS, List.of(words.takeTable(defaultDatabase)));
      }
      case "CREATE", "ALTER", "DROP", "RENAME" -> definition(verb, words, defaultDatabase);
      case "INSERT", "REPLACE", "UPDATE", "DELETE" ->
          DmlTargets.of(verb, words, defaultDatabase).stream()
                  .allMatch(table -> table.database().equals(SERVERS_DATABASE))
              ? NOTHING
              : of(Reach.UNKNOWN, List.of());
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
          ? new StatementEffect(Reach.ROWS, List.of(), false, Columns.UNTOUCHED, words.take())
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

    if (verb.equals("ALTER")) {
      return alteration(words, ignoring, defaultDatabase);
    }
    if (verb.equals("CREATE")) {
      return new StatementEffect(
          replacing ? Reach.ROWS : Reach.NEW_TABLE,
          List.of(words.takeTable(defaultDatabase)),
          true,
          Columns.UNTOUCHED,
          null);
    }
    return of(Reach.ROWS, tableList(words, defaultDatabase));
  }

  private static List<TableName> tableList(SqlWords words, String defaultDatabase) {
    var tables = new ArrayList<>(List.of(words.takeTable(defaultDatabase)));
    while (!words.ended()) {
      if (words.accept(",", "TO")) {
        tables.add(words.takeTable(defaultDatabase));
      } else {
        var unused = words.take();
      }
    }
    return tables;
  }

  private static StatementEffect alteration(
      SqlWords words, boolean dropsDuplicates, String defaultDatabase) {
    var tables = new ArrayList<>(List.of(words.takeTable(defaultDatabase)));
    var replaced = new ArrayList<String>();
    var redefined = new ArrayList<Redefinition>();
    boolean rows = dropsDuplicates;
    boolean rearranged = false;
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
      } else if (action.equals("MODIFY") || action.equals("CHANGE")) {
        words.skip("COLUMN", "IF", "EXISTS");
        String column = words.take();
        if (action.equals("MODIFY") || words.take().equalsIgnoreCase(column)) {
          redefined.add(new Redefinition(column, words.takeClause()));
        } else {
          replaced.add(column);
        }
      } else if ((action.equals("DROP") || action.equals("RENAME"))
          && !words.accept("INDEX", "KEY", "CHECK", "DEFAULT")) {
        words.skip("COLUMN", "IF", "EXISTS");
        replaced.add(words.take());
      } else if (action.equals("ENGINE")) {
        words.skip("=");
        rearranged |= !words.accept("INNODB");
      } else {
        rearranged |= REARRANGING_WORDS.contains(action);
      }
    }
    rearranged |= !replaced.isEmpty() || redefined.stream().anyMatch(Redefinition::moves);
    return new StatementEffect(
        rows ? Reach.ROWS : Reach.STRUCTURE,
        tables,
        false,
        new Columns(replaced, redefined, rearranged),
        null);
  }

  private static StatementEffect of(Reach reach, List<TableName> tables) {
    return new StatementEffect(reach, tables, false, Columns.UNTOUCHED, null);
  }
}
