package io.searchsync.schema.definition;

import io.searchsync.schema.Nearest;
import io.searchsync.schema.sql.InvalidSqlException;
import io.searchsync.schema.sql.Ordering;
import io.searchsync.schema.sql.SqlExpression;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import tools.jackson.databind.node.ObjectNode;

/** A YAML map with a fixed set of keys. Each getter notes what is wrong and carries on. */
final class Section {
  private static final String NAME = "(`(?:[^`]|``)++`|[^.`]++)";
  private static final Pattern TABLE = Pattern.compile("(?:" + NAME + "\\.)?" + NAME);

  /** Reads one kind of SQL fragment. */
  interface SqlReader<T> {
    T read(String sql) throws InvalidSqlException;
  }

  private final YamlDocument yaml;
  private final Node node;
  private final Map<String, NodeTuple> entries;

  /** Keys that were probably meant by an unknown one, and so need no second complaint. */
  private final Set<String> misspelled = new HashSet<>();

  Section(YamlDocument yaml, Node node, String what, List<String> keys) {
    this.yaml = yaml;
    this.node = node;
    this.entries = yaml.entries(node, what);
    entries.forEach(
        (key, entry) -> {
          if (!keys.contains(key)) {
            String hint = Nearest.hint(key, keys);
            Nearest.of(key, keys).ifPresent(misspelled::add);
            yaml.problem(
                entry.getKeyNode(),
                "Unknown key '"
                    + key
                    + "'."
                    + (hint.isEmpty()
                        ? " " + what + " takes: " + String.join(", ", keys) + "."
                        : hint));
          }
        });
  }

  boolean has(String key) {
    return entries.containsKey(key) || misspelled.contains(key);
  }

  @Nullable Node get(String key) {
    NodeTuple entry = entries.get(key);
    return entry == null ? null : entry.getValueNode();
  }

  String place(String key) {
    NodeTuple entry = entries.get(key);
    return yaml.place(entry == null ? node : entry.getKeyNode());
  }

  void require(String key, String example) {
    if (!has(key)) {
      yaml.problem(node, "`" + key + "` is missing. Add it, as in `" + key + ": " + example + "`.");
    }
  }

  void forbid(String reason, String... keys) {
    for (String key : keys) {
      if (entries.containsKey(key)) {
        yaml.problem(place(key), "`" + key + "` " + reason);
      }
    }
  }

  @Nullable Located<String> text(String key) {
    Node value = get(key);
    String text = value == null ? null : yaml.text(value, "`" + key + "`");
    return text == null ? null : new Located<>(text, place(key));
  }

  <T> @Nullable Located<T> sql(String key, SqlReader<T> reader) {
    Located<String> text = text(key);
    try {
      return text == null ? null : new Located<>(reader.read(text.value()), text.place());
    } catch (InvalidSqlException e) {
      yaml.problem(place(key), "In `" + key + "`, " + e.getMessage());
      return null;
    }
  }

  boolean flag(String key) {
    Located<String> text = text(key);
    if (text != null && !text.value().matches("(?i)true|false")) {
      yaml.problem(
          text.place(), "`" + key + "` must be true or false, not '" + text.value() + "'.");
    }
    return text != null && Boolean.parseBoolean(text.value());
  }

  @Nullable Long number(String key, long least) {
    Located<String> text = text(key);
    if (text == null) {
      return null;
    }
    if (text.value().matches("\\d{1,18}") && Long.parseLong(text.value()) >= least) {
      return Long.valueOf(text.value());
    }
    yaml.problem(
        text.place(),
        "`"
            + key
            + "` must be a whole number of at least "
            + least
            + ", not '"
            + text.value()
            + "'.");
    return null;
  }

  @Nullable ZoneId zone(String key) {
    Located<String> text = text(key);
    try {
      return text == null ? null : ZoneId.of(text.value());
    } catch (DateTimeException e) {
      yaml.problem(
          place(key),
          "`"
              + key
              + "` must be a zone such as Asia/Shanghai or UTC, or an offset such as \"+08:00\".");
      return null;
    }
  }

  @Nullable ObjectNode object(String key) {
    Node value = get(key);
    return value == null ? null : yaml.object(value, "`" + key + "`");
  }

  /** The table under the given key, with what this section says of its rows. */
  Source source(String key) {
    Located<String> text = text(key);
    Matcher name = TABLE.matcher(text == null ? "" : text.value());
    boolean named = name.matches();
    if (!named && text != null) {
      yaml.problem(
          text.place(),
          "'"
              + text.value()
              + "' is not a table name. Write table or database.table, with `backticks` around a part that holds a dot.");
    }
    var renamed = new TreeMap<String, String>();
    pairs("renamed", "each column's old name to its new one, as in `renamed: {price: unit_price}`")
        .forEach(pair -> renamed.put(pair.parent().toLowerCase(Locale.ROOT), pair.own()));
    return new Source(
        named && name.group(1) != null ? unquote(name.group(1)) : null,
        named ? unquote(name.group(2)) : "",
        place(key),
        pairs("join", "the parent's columns to this table's, as in `join: {id: goods_id}`"),
        separator(),
        sql("where", SqlExpression::parse),
        sql("order-by", Ordering::parse),
        renamed);
  }

  /** The value of {@code split}, which may be a space. */
  @Nullable Located<String> separator() {
    Node value = get("split");
    if (value instanceof ScalarNode scalar
        && !scalar.getValue().isEmpty()
        && !YamlDocument.isNull(value)) {
      return new Located<>(scalar.getValue(), place("split"));
    }
    if (value != null) {
      yaml.problem(
          place("split"),
          "`split` must be the text between two items, in quotes, as in `split: \",\"`.");
    }
    return null;
  }

  /**
   * @param meaning what the key maps to what, for a problem's text
   */
  List<Source.JoinPair> pairs(String key, String meaning) {
    Node value = get(key);
    if (value == null) {
      return List.of();
    }
    if (!(value instanceof MappingNode map) || map.getValue().isEmpty()) {
      yaml.problem(place(key), "`" + key + "` must map " + meaning + ".");
      return List.of();
    }
    Map<String, Source.JoinPair> pairs = new TreeMap<>();
    yaml.entries(value, "`" + key + "`")
        .forEach(
            (first, entry) -> {
              String second = yaml.text(entry.getValueNode(), "The column beside '" + first + "'");
              String place = yaml.place(entry.getKeyNode());
              if (second != null
                  && pairs.put(
                          first.toLowerCase(Locale.ROOT), new Source.JoinPair(first, second, place))
                      != null) {
                yaml.problem(
                    place, "`" + key + "` has the column '" + first + "' twice. Remove one.");
              }
            });
    return List.copyOf(pairs.values());
  }

  /** A column under that key, or else what {@code sql} says. */
  @Nullable Located<SqlExpression> expression(String columnKey) {
    if (get(columnKey) == null) {
      return sql("sql", SqlExpression::parse);
    }
    forbid("cannot stand beside `" + columnKey + "`. Remove one.", "sql");
    return sql(columnKey, SqlExpression::column);
  }

  private static String unquote(String name) {
    return name.startsWith("`") ? name.substring(1, name.length() - 1).replace("``", "`") : name;
  }
}
