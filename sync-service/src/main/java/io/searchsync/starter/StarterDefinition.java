package io.searchsync.starter;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.searchsync.config.BadInputException;
import io.searchsync.schema.Sql;
import io.searchsync.schema.catalog.Catalog;
import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.ColumnKind;
import io.searchsync.schema.catalog.ForeignKey;
import io.searchsync.schema.catalog.Table;
import io.searchsync.schema.catalog.TableName;
import io.searchsync.schema.catalog.UnreadableTableException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A first definition for a table: its columns, its parents, and its children as comments. */
public final class StarterDefinition {
  private static final String TEXT_AND_KEYWORD =
      "{type: text, fields: {keyword: {type: keyword, ignore_above: 8191}}}";

  private final Catalog catalog;
  private final Table root;

  /**
   * @param table a name, or database.name
   */
  public StarterDefinition(Catalog catalog, String table) throws SQLException {
    this.catalog = catalog;
    String[] parts = table.replace("`", "").split("\\.", 2);
    boolean local =
        parts.length == 1 || catalog.tableNames(catalog.defaultDatabase()).contains(table);
    try {
      root =
          catalog.table(
              local
                  ? new TableName(catalog.defaultDatabase(), String.join(".", parts))
                  : new TableName(parts[0], parts[1]));
    } catch (UnreadableTableException e) {
      throw new BadInputException(String.valueOf(e.getMessage()));
    }
  }

  public String indexName() {
    String name =
        root.name()
            .table()
            .toLowerCase(Locale.ROOT)
            .replaceAll("[^a-z0-9_.-]+", "_")
            .replaceAll("^[_.-]+", "");
    if (name.isEmpty()) {
      throw new BadInputException(
          "An index cannot be named after the table %s. Name it with --index."
              .formatted(root.name()));
    }
    return name;
  }

  public String text() throws SQLException {
    var lines =
        new ArrayList<>(
            List.of(
                "# Each row of the table becomes a document. docs/definitions.md describes every key.",
                "table: " + name(root),
                "# where: an SQL condition; a row that stops matching is deleted from the index",
                "fields:"));
    if (root.primaryKey().isEmpty() && root.rowKey().size() == 1) {
      lines.add(
          2,
          "id: "
              + Yaml.scalar(root.rowKey().get(0).name())
              + "  # so that ids stay when the table gets a primary key");
    }
    var names = new FieldNames(root);
    lines.addAll(indent(columns(root, List.of(), names)));
    for (ForeignKey key : root.foreignKeys()) {
      lines.addAll(indent(parent(key, names)));
    }
    var offers = new ArrayList<String>();
    for (TableName referrer : catalog.referrers(root.name())) {
      Table child = readable(referrer);
      for (ForeignKey key : child == null ? List.<ForeignKey>of() : child.foreignKeys()) {
        if (key.parent().equals(root.name())) {
          offers.addAll(child(requireNonNull(child), key, names));
        }
      }
    }
    if (!offers.isEmpty()) {
      lines.addAll(
          List.of(
              "", "# These tables refer to this one. Uncomment those that documents should hold."));
      offers.forEach(line -> lines.add("  # " + line));
    }
    return String.join("\n", lines) + "\n";
  }

  private List<String> parent(ForeignKey key, FieldNames names) throws SQLException {
    Table parent = target(key);
    if (parent == null) {
      return List.of(
          "# %s is not joined: it needs SELECT granted, and a unique key to join on."
              .formatted(Yaml.scalar(key.parent().toString())));
    }
    String column = key.columns().get(0).name();
    String stem = column.replaceFirst("(?<=.)(_(?i:id)|(?<=[a-z])I[dD])$", "");
    String field =
        names.claim(
            key.columns().size() == 1 && !stem.equals(column) ? stem : parent.name().table());
    String join = "join: " + join(own(key), key.referenced());
    var lines =
        new ArrayList<>(node(field, List.of("one: " + name(parent), join), parent, List.of()));
    if (!parent.rowKey().isEmpty()
        && parent.foreignKeys().stream().filter(own -> own.parent().equals(parent.name())).count()
            == 1) {
      node(
              names.claim(field + "_path"),
              List.of("ancestors: " + name(parent), join),
              parent,
              List.of())
          .forEach(line -> lines.add("# " + line));
    }
    return lines;
  }

  private List<String> child(Table child, ForeignKey key, FieldNames names) throws SQLException {
    String join = join(key.referenced(), own(key));
    ForeignKey onward = onward(child, key);
    Table far = onward == null ? null : target(onward);
    if (onward != null && far != null) {
      return node(
          names.claim(far.name().table()),
          List.of(
              "many: " + name(far),
              "through: {table: %s, join: %s}".formatted(name(child), join),
              "join: " + join(own(onward), onward.referenced())),
          far,
          List.of());
    }
    List<Column> entry = keyAndValue(child, key);
    if (!entry.isEmpty()) {
      return List.of(
          "%s: {many: %s, join: %s, key: %s, value: %s}"
              .formatted(
                  Yaml.scalar(names.claim(child.name().table())),
                  name(child),
                  join,
                  Yaml.scalar(Sql.quote(entry.get(0).name())),
                  Yaml.scalar(entry.get(1).name())));
    }
    String kind = child.isUnique(key.columns()) ? "one: " : "many: ";
    return node(
        names.claim(child.name().table()),
        List.of(kind + name(child), "join: " + join),
        child,
        key.columns());
  }

  /**
   * The two further columns of a table that holds one value for each of a parent's keys. Otherwise
   * none.
   */
  private static List<Column> keyAndValue(Table table, ForeignKey back) {
    List<Column> rest =
        table.columns().stream()
            .filter(
                column ->
                    !back.columns().contains(column) && !table.primaryKey().equals(List.of(column)))
            .toList();
    boolean entries =
        rest.size() == 2
            && rest.get(0).kind() == ColumnKind.TEXT
            && !table.isUnique(back.columns())
            && table.isUnique(
                Stream.concat(back.columns().stream(), Stream.of(rest.get(0))).toList())
            && !table.isUnique(rest.subList(0, 1))
            && rest.stream().noneMatch(column -> SecretNames.matches(column.name()));
    return entries ? rest : List.of();
  }

  /** The other foreign key of a link table: one that holds little but two keys. */
  private static @Nullable ForeignKey onward(Table table, ForeignKey back) {
    if (table.foreignKeys().size() != 2) {
      return null;
    }
    ForeignKey other = table.foreignKeys().get(table.foreignKeys().indexOf(back) == 0 ? 1 : 0);
    boolean link =
        table.columns().stream()
            .allMatch(
                column ->
                    back.columns().contains(column)
                        || other.columns().contains(column)
                        || table.primaryKey().contains(column)
                        || column.kind() == ColumnKind.TIMESTAMP
                        || column.kind() == ColumnKind.DATETIME);
    return link ? other : null;
  }

  private List<String> node(String field, List<String> head, Table table, List<Column> omitted)
      throws SQLException {
    List<String> columns = columns(table, omitted, new FieldNames(table));
    if (columns.stream().allMatch(line -> line.startsWith("#"))) {
      return List.of();
    }
    var lines = new ArrayList<>(List.of(Yaml.scalar(field) + ":"));
    lines.addAll(indent(head));
    lines.add("  fields:");
    lines.addAll(indent(indent(columns)));
    return lines;
  }

  private List<String> columns(Table table, List<Column> omitted, FieldNames names)
      throws SQLException {
    var lines = new ArrayList<String>();
    for (Column column : table.columns()) {
      if (!omitted.contains(column)) {
        lines.add(column(table, column, names));
      }
    }
    return lines;
  }

  private String column(Table table, Column column, FieldNames names) throws SQLException {
    boolean secret = SecretNames.matches(column.name());
    boolean blob = column.dataType().endsWith("blob");
    boolean key = table.rowKey().contains(column);
    boolean text =
        !secret
            && column.kind() == ColumnKind.BINARY
            && new ColumnSample(catalog, table, column).isText();
    var keys = new StringJoiner(", ", " {", "}").setEmptyValue("");
    String name = column.name();
    if (!FieldNames.usable(name)) {
      keys.add("column: " + Yaml.scalar(name));
      name = names.claim(name);
    }
    if (text) {
      keys.add("mapping: " + (blob ? "{type: text}" : key ? "{type: keyword}" : TEXT_AND_KEYWORD));
    }
    TextUse.of(table, column)
        .mapping(column)
        .filter(mapping -> !secret)
        .ifPresent(mapping -> keys.add("mapping: " + mapping));
    String line = Yaml.scalar(name) + ":" + keys;
    if (secret) {
      return "# "
          + line
          + "  # left out: it looks like a secret"
          + (key ? ". Mind that a root table's key shows in _id" : "");
    }
    return blob && !text ? "# " + line + "  # left out: binary data cannot be searched" : line;
  }

  /** The table that a foreign key leads to, if it can be joined as {@code one}. */
  private @Nullable Table target(ForeignKey key) throws SQLException {
    Table table = readable(key.parent());
    return table != null
            && table.isUnique(
                key.referenced().stream().flatMap(name -> table.column(name).stream()).toList())
        ? table
        : null;
  }

  private @Nullable Table readable(TableName name) throws SQLException {
    try {
      return catalog.table(name);
    } catch (UnreadableTableException e) {
      return null;
    }
  }

  private String name(Table table) {
    TableName name = table.name();
    return Yaml.scalar(
        (name.database().equals(catalog.defaultDatabase()) ? "" : part(name.database()) + ".")
            + part(name.table()));
  }

  private static String part(String name) {
    return name.matches("[\\p{L}\\d_]+") ? name : Sql.quote(name);
  }

  private static List<String> own(ForeignKey key) {
    return key.columns().stream().map(Column::name).toList();
  }

  private static String join(List<String> parent, List<String> own) {
    return IntStream.range(0, own.size())
        .mapToObj(i -> Yaml.scalar(parent.get(i)) + ": " + Yaml.scalar(own.get(i)))
        .collect(joining(", ", "{", "}"));
  }

  private static List<String> indent(List<String> lines) {
    return lines.stream().map(line -> "  " + line).toList();
  }
}
