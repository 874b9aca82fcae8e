package io.searchsync.schema.model;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** An index's strict mappings, and the settings that they need. */
public final class Mappings {
  private static final int DEFAULT_FIELD_LIMIT = 1000;
  private static final int DEFAULT_NESTED_LIMIT = 50;

  /** Room for the servers' own fields, which some versions count. */
  private static final int FIELD_HEADROOM = 50;

  private Mappings() {}

  /**
   * @param given the definition's {@code mappings}. What they say of its fields is in the fields
   *     already.
   */
  public static ObjectNode of(Field.Branch root, ObjectNode given) {
    ObjectNode mappings = JsonNodeFactory.instance.objectNode().put("dynamic", "strict");
    ObjectNode properties = properties(root.fields());
    mappings
        .putObject("_source")
        .putArray("excludes")
        .add(HiddenFields.SLOT)
        .add(HiddenFields.CHECKSUM)
        .add(References.FIELD);
    // Indexed, or each range that the reconciler asks about would scan every document.
    properties.set(HiddenFields.SLOT, ValueMappings.type("long"));
    properties.set(HiddenFields.CHECKSUM, ValueMappings.type("integer").put("index", false));
    // Even with no cascade: a foreign key can be added later, and the excludes cannot be changed.
    properties.set(References.FIELD, ValueMappings.type("keyword").put("doc_values", false));
    markArrays(root.fields(), mappings);
    mappings.set("properties", properties).setAll(given.deepCopy().without("properties"));
    addOtherFields(mappings, given);
    return mappings;
  }

  /** Gives a mapping those of the other's fields that it lacks, at any depth. */
  public static void addOtherFields(JsonNode mapping, JsonNode given) {
    if (mapping.get("properties") instanceof ObjectNode properties) {
      given
          .path("properties")
          .forEachEntry(
              (name, field) -> {
                if (properties.has(name)) {
                  addOtherFields(properties.get(name), field);
                } else {
                  properties.set(name, field.deepCopy());
                }
              });
    }
  }

  private static ObjectNode properties(List<Field> fields) {
    ObjectNode properties = JsonNodeFactory.instance.objectNode();
    fields.forEach(field -> properties.set(field.name(), mapping(field)));
    return properties;
  }

  private static ObjectNode mapping(Field field) {
    if (field instanceof Field.Group group) {
      return object(group.mapping(), group.fields());
    }
    if (!(field instanceof Field.Branch branch)) {
      return ((Field.Scalar) field).mapping().deepCopy();
    }
    if (branch.form() == Field.Form.KEYED) {
      return ValueMappings.ofKeys(branch.mapping());
    }
    return branch.value() != null
        ? mapping(branch.value())
        : object(branch.mapping(), branch.fields());
  }

  private static ObjectNode object(@Nullable ObjectNode given, List<Field> fields) {
    ObjectNode mapping = given == null ? JsonNodeFactory.instance.objectNode() : given.deepCopy();
    boolean hasFields =
        Set.of("object", "nested").contains(mapping.path("type").asString("object"))
            && mapping.path("enabled").asBoolean(true);
    return hasFields ? mapping.set("properties", properties(fields)) : mapping;
  }

  /**
   * For a cluster that has flat_object in the place of flattened. Only the derived mapping of an
   * object of keys is changed.
   */
  public static ObjectNode forOpenSearch(ObjectNode mapping) {
    if (mapping.equals(ValueMappings.ofKeys(null))) {
      return ValueMappings.type("flat_object");
    }
    ObjectNode changed = mapping.deepCopy();
    mapping
        .path("properties")
        .forEachEntry(
            (name, field) -> {
              if (field instanceof ObjectNode object) {
                changed.withObjectProperty("properties").set(name, forOpenSearch(object));
              }
            });
    return changed;
  }

  /** A mapping cannot say that a field is an array, so Trino and Doris each read marks in _meta. */
  private static void markArrays(List<Field> fields, ObjectNode mappings) {
    for (Field field : Field.ofRow(fields).toList()) {
      if (field instanceof Field.Branch branch && branch.form() == Field.Form.KEYED) {
        continue;
      }
      Field.Scalar value =
          field instanceof Field.Branch branch ? branch.value() : (Field.Scalar) field;
      if ((field instanceof Field.Branch branch && branch.form().isArray())
          || (value != null && value.isArray())) {
        ObjectNode meta = mappings.withObjectProperty("_meta");
        meta.withObjectProperty("doris").withArrayProperty("array_fields").add(field.path());
        ObjectNode mark = meta.withObjectProperty("trino");
        for (String name : field.path().split("\\.", -1)) {
          mark = mark.path(name).isObject() ? mark.withObjectProperty(name) : mark.putObject(name);
        }
        mark.put("isArray", true);
      }
      if (field instanceof Field.Branch branch) {
        markArrays(branch.fields(), mappings);
      }
    }
  }

  public static ObjectNode requiredSettings(ObjectNode mappings) {
    ObjectNode settings = JsonNodeFactory.instance.objectNode();
    int fields = count(mappings) + FIELD_HEADROOM;
    if (fields > DEFAULT_FIELD_LIMIT) {
      settings.put("index.mapping.total_fields.limit", fields);
    }
    int nested = countNested(mappings);
    if (nested > DEFAULT_NESTED_LIMIT) {
      settings.put("index.mapping.nested_fields.limit", nested);
    }
    return settings;
  }

  private static int count(JsonNode mapping) {
    return Stream.of("properties", "fields")
        .flatMap(key -> mapping.path(key).properties().stream())
        .mapToInt(field -> field.getKey().split("\\.", -1).length + count(field.getValue()))
        .sum();
  }

  private static int countNested(JsonNode mapping) {
    return (mapping.path("type").asString("").equals("nested") ? 1 : 0)
        + mapping.path("properties").valueStream().mapToInt(Mappings::countNested).sum();
  }
}
