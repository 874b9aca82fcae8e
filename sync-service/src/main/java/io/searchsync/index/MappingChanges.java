package io.searchsync.index;

import io.searchsync.base.Json;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Compares the mappings that a generation was built with to those that its tables call for now. */
final class MappingChanges {
  private static final String ROOT = "mappings";
  private static final String PROPERTIES = "properties";
  private static final String TYPE = "type";

  private MappingChanges() {}

  static List<Plan.Change> between(String built, ObjectNode derived) {
    // Both from text, since a number equals only one of its own class.
    return Changes.between(ROOT, Json.object(built), Json.object(derived.toString()));
  }

  /** Null if there are none. */
  static @Nullable String describe(List<Plan.Change> changes) {
    return changes.isEmpty()
        ? null
        : changes.stream().map(MappingChanges::describe).collect(Collectors.joining("; "));
  }

  private static String describe(Plan.Change change) {
    return "%s is %s and should be %s"
        .formatted(
            change.path().replaceFirst(ROOT + "\\.", "").replace(PROPERTIES + ".", ""),
            words(change.from()),
            words(change.to()));
  }

  private static String words(@Nullable JsonNode value) {
    return value == null ? "absent" : value.isString() ? value.asString() : value.toString();
  }

  /**
   * Makes out what an index was built with when only the cluster knows. The cluster drops defaults
   * and adds what templates say, so only another type or a missing subfield counts as a difference.
   */
  static ObjectNode asBuilt(JsonNode inCluster, ObjectNode derived) {
    ObjectNode built = derived.deepCopy();
    derived
        .path(PROPERTIES)
        .forEachEntry(
            (name, wanted) -> {
              JsonNode found = field(inCluster, name);
              if (found.isObject() && wanted instanceof ObjectNode mapping) {
                built
                    .withObjectProperty(PROPERTIES)
                    .set(name, serves(found, mapping) ? asBuilt(found, mapping) : found);
              }
            });
    return built;
  }

  /** The cluster makes objects of a name with dots, unless it is told not to. */
  private static JsonNode field(JsonNode parent, String name) {
    JsonNode fields = parent.path(PROPERTIES);
    int dot = name.indexOf('.');
    return fields.has(name) || dot < 0
        ? fields.path(name)
        : field(fields.path(name.substring(0, dot)), name.substring(dot + 1));
  }

  private static boolean serves(JsonNode found, JsonNode wanted) {
    return type(found).equals(type(wanted))
        && found.path("fields").propertyNames().containsAll(wanted.path("fields").propertyNames());
  }

  /** OpenSearch gets flat_object where flattened is derived. */
  private static String type(JsonNode mapping) {
    return mapping.path(TYPE).asString("object").replace("flat_object", "flattened");
  }
}
