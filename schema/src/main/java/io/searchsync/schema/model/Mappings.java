package io.searchsync.schema.model;

import io.searchsync.schema.catalog.ColumnKind;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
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

  public static ObjectNode of(Field.Branch root) {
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
    return mappings.set("properties", properties);
  }

  private static ObjectNode properties(List<Field> fields) {
    ObjectNode properties = JsonNodeFactory.instance.objectNode();
    for (Field field : fields) {
      properties.set(
          field.name(),
          field instanceof Field.Branch branch
              ? mapping(branch)
              : ((Field.Scalar) field).mapping());
    }
    return properties;
  }

  private static ObjectNode mapping(Field.Branch branch) {
    if (branch.value() != null) {
      return branch.value().mapping();
    }
    ObjectNode mapping =
        branch.mapping() == null
            ? JsonNodeFactory.instance.objectNode()
            : branch.mapping().deepCopy();
    boolean hasFields =
        Set.of("object", "nested").contains(mapping.path("type").asString("object"))
            && mapping.path("enabled").asBoolean(true);
    return hasFields ? mapping.set("properties", properties(branch.fields())) : mapping;
  }

  /** A mapping cannot say that a field is an array, so Trino and Doris each read marks in _meta. */
  private static void markArrays(List<Field> fields, ObjectNode mappings) {
    for (Field field : fields) {
      Field.Scalar value =
          field instanceof Field.Branch branch ? branch.value() : (Field.Scalar) field;
      if ((field instanceof Field.Branch branch && branch.array())
          || (value != null && value.type().kind() == ColumnKind.SET)) {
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
