package io.searchsync.schema.definition;

import io.searchsync.schema.sql.Aggregate;
import io.searchsync.schema.sql.SqlExpression;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.SequenceNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads a field that joins a table, and refuses keys that do not go together. */
final class JoinParser {
  static final List<String> THROUGH_KEYS =
      List.of("table", "join", "split", "where", "renamed", "order-by");
  private static final int MAX_LINKS = 4;

  private final YamlDocument yaml;
  private final Section section;

  JoinParser(YamlDocument yaml, Section section) {
    this.yaml = yaml;
    this.section = section;
  }

  static boolean isJoin(Section field) {
    return kinds(field).findAny().isPresent();
  }

  /** As opposed to objects. */
  static boolean givesValue(Section field) {
    return Stream.of("value", "sql", "aggregate").anyMatch(field::has);
  }

  private static Stream<FieldSpec.Kind> kinds(Section field) {
    return Stream.of(FieldSpec.Kind.values()).filter(kind -> field.has(kind.key()));
  }

  FieldSpec.Joined read(FieldSpec.Traits traits, List<FieldSpec> fields) {
    FieldSpec.Kind kind = kinds(section).reduce((first, later) -> later).orElseThrow();
    kinds(section)
        .filter(other -> other != kind)
        .forEach(
            other ->
                section.forbid(
                    "cannot stand beside `" + kind.key() + "`. Remove one.", other.key()));
    checkKeys(kind);
    checkResult(traits, fields);
    var sources = new ArrayList<Source>();
    links().forEach(link -> sources.add(link.source("table")));
    sources.add(section.source(kind.key()));
    return new FieldSpec.Joined(
        traits,
        kind,
        List.copyOf(sources),
        parent(),
        section.number("limit", 1),
        fields,
        section.sql("key", SqlExpression::parse),
        section.expression("value"),
        section.sql("aggregate", Aggregate::parse));
  }

  private void checkKeys(FieldSpec.Kind kind) {
    section.forbid(
        "does not apply to a join. Use `value` for one column of the joined table.", "column");
    if (kind == FieldSpec.Kind.ANCESTORS) {
      section.forbid(
          "does not apply to `ancestors`, which gives a whole path, from the root down.",
          "order-by",
          "limit",
          "aggregate",
          "key");
      return;
    }
    section.forbid("needs `ancestors`, naming the table of a tree.", "parent");
    if (kind == FieldSpec.Kind.ONE) {
      section.forbid("needs `many`: `one` gives at most one row.", "limit", "aggregate", "key");
    } else if (section.has("aggregate")) {
      section.forbid(
          "does not apply to an aggregate, which covers every matching row.",
          "order-by",
          "limit",
          "key");
    } else if (section.has("key")) {
      section.forbid("does not apply beside `key`. Choose the keys with `where`.", "limit");
    }
  }

  /** Beside a value, {@code fields} can only hold what its SQL names. */
  private void checkResult(FieldSpec.Traits traits, List<FieldSpec> fields) {
    boolean objects =
        section.has("fields")
            && (!givesValue(section)
                || !fields.stream().allMatch(field -> field.traits().hidden()));
    if (Stream.of(objects, section.has("value") || section.has("sql"), section.has("aggregate"))
            .filter(given -> given)
            .count()
        != 1) {
      yaml.problem(
          traits.place(),
          "'" + traits.name() + "' needs exactly one of `fields`, `value`, `sql` and `aggregate`.");
    }
    ObjectNode mapping = traits.mapping();
    if (mapping == null || !(objects || section.has("key"))) {
      return;
    }
    if (!Set.of("object", "nested", "flattened", "flat_object")
            .contains(mapping.path("type").asString("object"))
        || (mapping.has("properties") && !section.has("key"))) {
      yaml.problem(
          section.place("mapping"),
          "'"
              + traits.name()
              + "' holds objects, so its type must be object, nested, flattened or flat_object, and each of its "
              + (section.has("key")
                  ? "keys is mapped under `properties`."
                  : "fields takes its own `mapping`."));
    }
  }

  private List<Section> links() {
    Node through = section.get("through");
    List<Node> nodes =
        through instanceof SequenceNode list
            ? list.getValue()
            : Stream.ofNullable(through).toList();
    if (nodes.size() > MAX_LINKS) {
      yaml.problem(
          section.place("through"), "`through` may list at most " + MAX_LINKS + " tables.");
    }
    List<Section> links =
        nodes.stream()
            .limit(MAX_LINKS)
            .map(node -> new Section(yaml, node, "`through`", THROUGH_KEYS))
            .toList();
    for (Section link : links) {
      link.require("table", "goods_tags");
      if (section.has("aggregate")) {
        link.forbid("does not apply to an aggregate, which covers every matching row.", "order-by");
      }
    }
    return links;
  }

  private List<Source.JoinPair> parent() {
    if (section.get("parent") instanceof MappingNode) {
      return section.pairs(
          "parent", "a row's columns to its parent's, as in `parent: {parent_id: id}`");
    }
    Located<String> column = section.text("parent");
    return column == null
        ? List.of()
        : List.of(new Source.JoinPair(column.value(), "", column.place()));
  }
}
