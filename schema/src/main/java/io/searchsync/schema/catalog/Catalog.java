package io.searchsync.schema.catalog;

import io.searchsync.schema.Nearest;
import io.searchsync.schema.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the tables that are asked for, once each. Needs only SELECT on them. Not thread-safe. */
public final class Catalog {
  private static final Set<Integer> DENIED = Set.of(1044, 1142, 1143);
  private static final Set<Integer> MISSING = Set.of(1049, 1059, 1102, 1103, 1146, 1300, 3854);
  private static final Pattern ZERO_DATE_DEFAULT =
      Pattern.compile("DEFAULT '\\d{4}-(00-\\d\\d|\\d\\d-00)");
  private static final int COUNTED_ROWS = 10_000;
  private static final String OF_TABLE = " WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?";

  private final Connection connection;
  private final String defaultDatabase;
  private final Map<TableName, Table> tables = new HashMap<>();

  public Catalog(Connection connection, String defaultDatabase) {
    this.connection = connection;
    this.defaultDatabase = defaultDatabase;
  }

  public Connection connection() {
    return connection;
  }

  public String defaultDatabase() {
    return defaultDatabase;
  }

  public Table table(TableName name) throws SQLException, UnreadableTableException {
    Table table = tables.get(name);
    if (table == null) {
      table = read(name);
      tables.put(name, table);
    }
    return table;
  }

  /** The tables and views of a database that the account can see. */
  public List<String> tableNames(String database) throws SQLException {
    return query(
            "SELECT TABLE_NAME FROM information_schema.TABLES WHERE TABLE_SCHEMA = ? ORDER BY 1",
            database)
        .stream()
        .map(row -> text(row, "TABLE_NAME"))
        .toList();
  }

  /** The tables that the account can see and that have a foreign key to this one. */
  public List<TableName> referrers(TableName parent) throws SQLException {
    return query(
            "SELECT DISTINCT TABLE_SCHEMA, TABLE_NAME FROM information_schema.KEY_COLUMN_USAGE"
                + " WHERE REFERENCED_TABLE_SCHEMA = ? AND REFERENCED_TABLE_NAME = ? ORDER BY 1, 2",
            parent.database(),
            parent.table())
        .stream()
        .map(row -> new TableName(text(row, "TABLE_SCHEMA"), text(row, "TABLE_NAME")))
        .toList();
  }

  /**
   * The number of rows: exact for a small table, else the optimizer's guess, which is never cached.
   */
  public long estimateRows(TableName name) throws SQLException {
    long counted =
        number(
            run("SELECT COUNT(*) AS n FROM (SELECT 1 FROM "
                    + name.quoted()
                    + " LIMIT "
                    + COUNTED_ROWS
                    + ") head")
                .get(0),
            "n");
    return counted < COUNTED_ROWS
        ? counted
        : Math.max(
            counted,
            number(
                run("EXPLAIN /*!80000 FORMAT=TRADITIONAL */ SELECT 1 FROM " + name.quoted()).get(0),
                "rows"));
  }

  /** The column as MODIFY must restate it, with the character set and collation of another. */
  public String redefinition(TableName table, Column column, Column like) throws SQLException {
    String name = Sql.quote(column.name());
    Matcher line =
        Pattern.compile(
                "(?m)^  (%s \\w+(?:\\((?:'[^']*'|[^')])*\\))?)(?: CHARACTER SET \\w+)?(?: COLLATE \\w+)?(.*?),?$"
                    .formatted(Pattern.quote(name)))
            .matcher(createStatement(table));
    String collation = " CHARACTER SET " + like.charset() + " COLLATE " + like.collation();
    return line.find()
        ? line.group(1) + collation + line.group(2)
        : name + " " + column.columnType() + collation;
  }

  private String createStatement(TableName name) throws SQLException {
    return text(run("SHOW CREATE TABLE " + name.quoted()).get(0), "Create Table");
  }

  private Table read(TableName asked) throws SQLException, UnreadableTableException {
    checkReadable(asked);
    List<Map<String, String>> found =
        query(
            "SELECT TABLE_SCHEMA, TABLE_NAME, ENGINE FROM information_schema.TABLES" + OF_TABLE,
            asked.database(),
            asked.table());
    if (found.isEmpty()) {
      throw missing(asked);
    }
    TableName name =
        new TableName(text(found.get(0), "TABLE_SCHEMA"), text(found.get(0), "TABLE_NAME"));
    String engine = found.get(0).get("ENGINE");
    String create = engine == null ? "" : createStatement(name);
    List<Column> columns = columns(name, create);
    // The primary key has no name there, and so comes first.
    List<Index> indexes =
        indexes(name, columns).stream()
            .sorted(
                Comparator.comparingInt(
                    index -> create.indexOf("KEY " + Sql.quote(index.name()) + " ")))
            .toList();
    List<Column> primaryKey =
        indexes.stream()
            .filter(index -> index.name().equals("PRIMARY"))
            .findFirst()
            .map(Index::columns)
            .orElse(List.of());
    List<ForeignKey> foreignKeys = ForeignKeys.parse(create, name.database(), columns);
    return new Table(
        name,
        engine,
        columns,
        primaryKey,
        indexes,
        foreignKeys,
        ZERO_DATE_DEFAULT.matcher(create).find(),
        Map.of());
  }

  /** With grants on some columns only, the catalog would hide the others and shift positions. */
  private void checkReadable(TableName name) throws SQLException, UnreadableTableException {
    try {
      run("SELECT * FROM " + name.quoted() + " LIMIT 0");
    } catch (SQLException e) {
      if (e.getErrorCode() == LockWaitException.CODE) {
        throw new LockWaitException(name);
      }
      if (DENIED.contains(e.getErrorCode())) {
        throw new UnreadableTableException(
            "This account may not read "
                + name
                + ", or there is no such table. Run GRANT SELECT ON "
                + name.quoted()
                + " TO the account.",
            true);
      }
      if (MISSING.contains(e.getErrorCode())) {
        throw missing(name);
      }
      throw e;
    }
  }

  private UnreadableTableException missing(TableName name) throws SQLException {
    return new UnreadableTableException(
        "There is no table " + name + "." + Nearest.hint(name.table(), tableNames(name.database())),
        false);
  }

  private List<Column> columns(TableName table, String create) throws SQLException {
    List<Column> columns = new ArrayList<>();
    // Every column is selected because MariaDB has no SRS_ID to name.
    for (Map<String, String> row :
        query(
            "SELECT * FROM information_schema.COLUMNS" + OF_TABLE + " ORDER BY ORDINAL_POSITION",
            table.database(),
            table.table())) {
      String name = text(row, "COLUMN_NAME");
      String dataType = text(row, "DATA_TYPE").toLowerCase(Locale.ROOT);
      String columnType = text(row, "COLUMN_TYPE");
      // MariaDB's JSON is a LONGTEXT with this check.
      boolean json =
          dataType.equals("longtext")
              && create.contains("CHECK (json_valid(" + Sql.quote(name) + "))");
      ColumnKind kind = json ? ColumnKind.JSON : ColumnKind.of(dataType);
      boolean labelled = kind == ColumnKind.ENUM || kind == ColumnKind.SET;
      columns.add(
          new Column(
              name,
              columns.size(),
              kind,
              dataType,
              columnType,
              !labelled && columnType.contains("unsigned"),
              row.get("CHARACTER_SET_NAME"),
              row.get("COLLATION_NAME"),
              labelled ? Labels.of(columnType) : List.of(),
              text(row, "IS_NULLABLE").equals("YES"),
              number(row, "CHARACTER_MAXIMUM_LENGTH") + number(row, "NUMERIC_PRECISION"),
              (int) (number(row, "NUMERIC_SCALE") + number(row, "DATETIME_PRECISION")),
              text(row, "GENERATION_EXPRESSION"),
              number(row, "SRS_ID")));
    }
    return List.copyOf(columns);
  }

  private List<Index> indexes(TableName table, List<Column> columns) throws SQLException {
    Map<String, List<Map<String, String>>> parts = new TreeMap<>();
    for (Map<String, String> row :
        query(
            "SELECT INDEX_NAME, NON_UNIQUE, COLUMN_NAME FROM information_schema.STATISTICS"
                + OF_TABLE
                + " ORDER BY SEQ_IN_INDEX",
            table.database(),
            table.table())) {
      parts.computeIfAbsent(text(row, "INDEX_NAME"), name -> new ArrayList<>()).add(row);
    }
    List<Index> indexes = new ArrayList<>();
    parts.forEach(
        (name, rows) -> {
          List<Column> key =
              rows.stream()
                  .map(row -> Table.find(columns, text(row, "COLUMN_NAME")))
                  .takeWhile(Optional::isPresent)
                  .map(Optional::orElseThrow)
                  .toList();
          indexes.add(
              new Index(
                  name, key, key.size() == rows.size() && number(rows.get(0), "NON_UNIQUE") == 0));
        });
    return List.copyOf(indexes);
  }

  private List<Map<String, String>> query(String sql, String... parameters) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setString(i + 1, parameters[i]);
      }
      return rows(statement.executeQuery());
    }
  }

  private List<Map<String, String>> run(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      return rows(statement.executeQuery(sql));
    }
  }

  private static List<Map<String, String>> rows(ResultSet result) throws SQLException {
    List<Map<String, String>> rows = new ArrayList<>();
    ResultSetMetaData names = result.getMetaData();
    while (result.next()) {
      Map<String, String> row = new HashMap<>();
      for (int i = 1; i <= names.getColumnCount(); i++) {
        row.put(names.getColumnLabel(i), result.getString(i));
      }
      rows.add(row);
    }
    return rows;
  }

  private static String text(Map<String, String> row, String name) {
    return Objects.requireNonNullElse(row.get(name), "");
  }

  private static long number(Map<String, String> row, String name) {
    return text(row, name).isEmpty() ? 0 : Long.parseLong(text(row, name));
  }
}
