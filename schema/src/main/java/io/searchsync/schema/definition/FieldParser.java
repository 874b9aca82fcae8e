package io.searchsync.schema.definition;

import io.searchsync.schema.sql.Aggregate;
import io.searchsync.schema.sql.Ordering;
import io.searchsync.schema.sql.SqlExpression;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads {@code fields}, at every depth of one definition. */
final class FieldParser {
  static final List<String> KEYS =
      List.of(
          "column",
          "sql",
          "mapping",
          "time-zone",
          "counter",
          "one",
          "many",
          "through",
          "join",
          "where",
          "order-by",
          "limit",
          "fields",
          "value",
          "aggregate");
  static final List<String> THROUGH_KEYS = List.of("table", "join", "where");

  /** Names that the search server or this service uses at the top of a document. */
  private static final Pattern RESERVED =
      Pattern.compile(
          "_(id|index|type|source|routing|version|seq_no|primary_term|field_names|ignored|ignored_source|tier|doc_count|nested_path|feature|tsid|size|data_stream_timestamp|sync_.*)(\\..*)?");

  private final YamlDocument yaml;
  private int fieldCount;
  private int nodeCount;

  FieldParser(YamlDocument yaml) {
    this.yaml = yaml;
  }

  List<FieldSpec> fields(Section owner, int depth) {
    Node node = owner.get("fields");
    if (node == null) {
      return List.of();
    }
    Map<String, NodeTuple> entries = new TreeMap<>();
    if (node instanceof SequenceNode list && !list.getValue().isEmpty()) {
      for (Node item : list.getValue()) {
        if (item instanceof MappingNode map) {
          map.getValue().forEach(entry -> yaml.add(entries, entry));
        } else {
          yaml.add(entries, new NodeTuple(item, item));
        }
      }
    } else if (node instanceof MappingNode map && !map.getValue().isEmpty()) {
      entries.putAll(yaml.entries(node, "`fields`"));
    } else {
      yaml.problem(
          owner.place("fields"),
          "`fields` must list at least one field, as in `fields: [id, title]`.");
    }
    List<FieldSpec> fields = new ArrayList<>();
    entries.forEach(
        (name, entry) -> {
          String place = yaml.place(entry.getKeyNode());
          checkName(name, place, depth, entries.keySet());
          if (++fieldCount == DefinitionParser.MAX_FIELDS + 1) {
            yaml.problem(
                place, "A definition may have at most " + DefinitionParser.MAX_FIELDS + " fields.");
          }
          if (fieldCount <= DefinitionParser.MAX_FIELDS) {
            fields.add(field(name, place, entry, depth));
          }
        });
    return List.copyOf(fields);
  }

  private void checkName(String name, String place, int depth, Set<String> siblings) {
    String cure = " Give the field another name, and name its column with `column`.";
    if (name.length() > DefinitionParser.MAX_NAME_LENGTH) {
      yaml.problem(
          place,
          "A field name may have at most " + DefinitionParser.MAX_NAME_LENGTH + " characters.");
    } else if (name.equals("*")) {
      yaml.problem(
          place,
          "'*' is not supported, so that a new column is never published by accident. List the columns.");
    } else if (depth == 0 && RESERVED.matcher(name).matches()) {
      yaml.problem(place, "The name '" + name + "' is reserved in the index." + cure);
    } else if (Arrays.stream(name.split("\\.", -1)).anyMatch(String::isBlank)) {
      yaml.problem(
          place, "The index reads dots as a path, and '" + name + "' has an empty part." + cure);
    } else {
      for (int dot = name.indexOf('.'); dot >= 0; dot = name.indexOf('.', dot + 1)) {
        if (siblings.contains(name.substring(0, dot))) {
          yaml.problem(
              place,
              "The index reads '"
                  + name
                  + "' as a part of the field '"
                  + name.substring(0, dot)
                  + "'."
                  + cure);
        }
      }
    }
  }

  private FieldSpec field(String name, String place, NodeTuple entry, int depth) {
    Node node = entry.getValueNode();
    Located<SqlExpression> sameName = new Located<>(SqlExpression.column(name), place);
    if (node instanceof ScalarNode scalar) {
      if (!node.equals(entry.getKeyNode()) && !YamlDocument.isNull(node)) {
        yaml.problem(
            place,
            "The field '"
                + name
                + "' takes a map. To read another column, write `"
                + name
                + ": {column: "
                + scalar.getValue()
                + "}`.");
      }
      return new FieldSpec.Value(name, place, null, null, false, sameName);
    }
    Section section = new Section(yaml, node, "A field", KEYS);
    if (section.has("one") || section.has("many")) {
      return joined(name, place, section, depth + 1);
    }
    section.forbid(
        "needs `one` or `many` beside it, naming the table to join.",
        "through",
        "join",
        "where",
        "order-by",
        "limit",
        "fields",
        "value",
        "aggregate");
    Located<SqlExpression> expression = expression(section, "column");
    return new FieldSpec.Value(
        name,
        place,
        section.object("mapping"),
        section.zone("time-zone"),
        section.flag("counter"),
        expression == null ? sameName : expression);
  }

  private static @Nullable Located<SqlExpression> expression(Section section, String columnKey) {
    if (section.get(columnKey) == null) {
      return section.sql("sql", SqlExpression::parse);
    }
    section.forbid("cannot stand beside `" + columnKey + "`. Remove one.", "sql");
    return section.sql(columnKey, SqlExpression::column);
  }

  private FieldSpec joined(String name, String place, Section section, int depth) {
    boolean many = section.has("many");
    if (depth == DefinitionParser.MAX_DEPTH + 1) {
      yaml.problem(place, "Joins may nest at most " + DefinitionParser.MAX_DEPTH + " deep.");
    }
    if (++nodeCount == DefinitionParser.MAX_JOINS + 1) {
      yaml.problem(
          place, "A definition may have at most " + DefinitionParser.MAX_JOINS + " joins.");
    }
    section.forbid(
        "does not apply to a join. Use `value` for one column of the joined table.", "column");
    if (many) {
      section.forbid("cannot stand beside `many`. Remove one.", "one");
    } else {
      section.forbid(
          "needs `many`: `one` gives at most one row.", "order-by", "limit", "aggregate");
    }
    if (many && section.has("aggregate")) {
      section.forbid(
          "does not apply to an aggregate, which covers every matching row.", "order-by", "limit");
    }
    if (Stream.of(
                section.has("fields"),
                section.has("value") || section.has("sql"),
                section.has("aggregate"))
            .filter(given -> given)
            .count()
        != 1) {
      yaml.problem(
          place, "'" + name + "' needs exactly one of `fields`, `value`, `sql` and `aggregate`.");
    }
    if (section.has("fields")) {
      section.forbid("applies to one value. Put it on the field that holds the date.", "time-zone");
    }
    ObjectNode mapping = section.object("mapping");
    if (mapping != null
        && section.has("fields")
        && (mapping.has("properties")
            || !Set.of("object", "nested", "flattened", "flat_object")
                .contains(mapping.path("type").asString("object")))) {
      yaml.problem(
          section.place("mapping"),
          "'"
              + name
              + "' holds objects, so its type must be object, nested, flattened or flat_object, and each of its fields takes its own `mapping`.");
    }
    return new FieldSpec.Joined(
        name,
        place,
        mapping,
        section.zone("time-zone"),
        section.flag("counter"),
        many,
        section.source(many ? "many" : "one"),
        through(section.get("through")),
        section.sql("order-by", Ordering::parse),
        section.number("limit", 1),
        fields(section, depth),
        expression(section, "value"),
        section.sql("aggregate", Aggregate::parse));
  }

  private @Nullable Source through(@Nullable Node node) {
    if (node == null) {
      return null;
    }
    Section section = new Section(yaml, node, "`through`", THROUGH_KEYS);
    section.require("table", "goods_tags");
    return section.source("table");
  }
}
