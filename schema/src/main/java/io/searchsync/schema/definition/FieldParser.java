package io.searchsync.schema.definition;

import io.searchsync.schema.sql.SqlExpression;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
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
          "hidden",
          "split",
          "one",
          "many",
          "ancestors",
          "through",
          "join",
          "parent",
          "where",
          "renamed",
          "order-by",
          "limit",
          "fields",
          "key",
          "value",
          "aggregate");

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

  List<FieldSpec> ofRoot(Section root, JsonNode mappings) {
    return requireShown(root, fields(root, 0, mappings));
  }

  private List<FieldSpec> requireShown(Section owner, List<FieldSpec> fields) {
    if (!fields.isEmpty() && fields.stream().allMatch(field -> field.traits().hidden())) {
      yaml.problem(
          owner.place("fields"), "Every one of these `fields` is hidden. Show at least one.");
    }
    return fields;
  }

  /**
   * @param mapped what the definition's {@code mappings} have for the owner
   */
  private List<FieldSpec> fields(Section owner, int depth, JsonNode mapped) {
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
            fields.add(field(name, place, entry, depth, mapped.path("properties").path(name)));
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

  private FieldSpec field(String name, String place, NodeTuple entry, int depth, JsonNode mapped) {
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
      return new FieldSpec.Value(
          new FieldSpec.Traits(name, place, mapping(null, mapped, false), null, false, false),
          sameName,
          null);
    }
    Section section = new Section(yaml, node, "A field", KEYS);
    boolean holdsFields =
        section.has("fields") && !JoinParser.givesValue(section) && !section.has("key");
    var traits =
        new FieldSpec.Traits(
            name,
            place,
            mapping(section.object("mapping"), mapped, holdsFields),
            section.zone("time-zone"),
            section.flag("counter"),
            section.flag("hidden"));
    if (holdsFields) {
      section.forbid("applies to one value. Put it on the field that holds the date.", "time-zone");
    }
    if (traits.hidden()) {
      section.forbid("does not apply to a hidden field, which the index never gets.", "mapping");
    }
    if (depth == DefinitionParser.MAX_DEPTH && (JoinParser.isJoin(section) || holdsFields)) {
      yaml.problem(
          place, "Joins and objects may nest at most " + DefinitionParser.MAX_DEPTH + " deep.");
    }
    if (JoinParser.isJoin(section)) {
      if (++nodeCount == DefinitionParser.MAX_JOINS + 1) {
        yaml.problem(
            place, "A definition may have at most " + DefinitionParser.MAX_JOINS + " joins.");
      }
      List<FieldSpec> fields =
          fields(section, depth + 1, holdsFields ? mapped : MissingNode.getInstance());
      return new JoinParser(yaml, section)
          .read(traits, JoinParser.givesValue(section) ? fields : requireShown(section, fields));
    }
    section.forbid(
        "needs `one` or `many` beside it, naming the table to join.",
        "through",
        "join",
        "parent",
        "where",
        "renamed",
        "order-by",
        "limit",
        "key",
        "value",
        "aggregate");
    if (section.has("fields")) {
      section.forbid("cannot stand beside `fields`. Remove one.", "column", "sql", "split");
      if (traits.mapping() != null && traits.mapping().has("properties")) {
        yaml.problem(
            section.place("mapping"),
            "'" + name + "' holds an object, so each of its fields takes its own `mapping`.");
      }
      return new FieldSpec.Group(traits, requireShown(section, fields(section, depth + 1, mapped)));
    }
    Located<String> split = section.separator();
    return new FieldSpec.Value(
        traits,
        Objects.requireNonNullElse(section.expression("column"), sameName),
        split == null ? null : split.value());
  }

  /** A field's own mapping wins: whole if it has a type, and else key by key. */
  private static @Nullable ObjectNode mapping(
      @Nullable ObjectNode own, JsonNode mapped, boolean holdsFields) {
    if (!(mapped instanceof ObjectNode shared) || (own != null && own.has("type"))) {
      return own;
    }
    ObjectNode mapping = holdsFields ? shared.deepCopy().without("properties") : shared.deepCopy();
    return own == null ? mapping : mapping.setAll(own);
  }
}
