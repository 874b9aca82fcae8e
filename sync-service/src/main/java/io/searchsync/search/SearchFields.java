package io.searchsync.search;

import io.searchsync.base.Json;
import io.searchsync.config.BadInputException;
import io.searchsync.schema.Nearest;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** An index's mapped fields, and the queries that suit each. */
public final class SearchFields {
  /**
   * @param nested the path of the nested object that holds it, or empty
   */
  private record Field(String path, String type, String nested) {
    boolean text() {
      return type.endsWith("text");
    }

    boolean words() {
      return text() || type.equals("keyword");
    }
  }

  private static final Pattern RANGE = Pattern.compile("(.*?)\\.\\.(.*)");

  private final Map<String, Field> fields = new TreeMap<>();

  SearchFields(JsonNode mappings) {
    collect(mappings, "", "");
    mappings.path("_source").path("excludes").forEach(hidden -> fields.remove(hidden.asString()));
  }

  private void collect(JsonNode parent, String prefix, String nested) {
    for (String group : List.of("properties", "fields")) {
      for (Map.Entry<String, JsonNode> entry : parent.path(group).properties()) {
        String path = prefix + entry.getKey();
        String type = entry.getValue().path("type").asString("object");
        if (!type.equals("object") && !type.equals("nested")) {
          fields.put(path, new Field(path, type, nested));
        }
        collect(entry.getValue(), path + ".", type.equals("nested") ? path : nested);
      }
    }
  }

  /** The words are matched as they are. They have no operators. */
  ObjectNode text(String words) {
    ObjectNode query = Json.object();
    ArrayNode any = query.putObject("bool").put("minimum_should_match", 1).putArray("should");
    any.addObject().putObject("ids").putArray("values").add(words);
    fields.values().stream()
        .filter(Field::words)
        .collect(Collectors.groupingBy(Field::nested))
        .forEach(
            (nested, group) -> {
              ObjectNode match = Json.object();
              ArrayNode paths =
                  match
                      .putObject("multi_match")
                      .put("query", words)
                      .put("lenient", true)
                      .putArray("fields");
              group.forEach(field -> paths.add(field.path()));
              any.add(within(nested, match));
            });
    return query;
  }

  /** From {@code field:value}, or {@code field:low..high} for numbers and dates. */
  ObjectNode filter(String filter) {
    int colon = filter.indexOf(':');
    if (colon < 0) {
      throw new BadInputException("filter must look like field:value or field:low..high.");
    }
    Field field = exact(find("filter", filter.substring(0, colon)));
    String value = filter.substring(colon + 1);
    Matcher range = RANGE.matcher(value);
    ObjectNode query = Json.object();
    if (!field.words() && range.matches()) {
      query
          .putObject("range")
          .putObject(field.path())
          .put("gte", range.group(1).isEmpty() ? null : range.group(1))
          .put("lte", range.group(2).isEmpty() ? null : range.group(2));
    } else {
      query.putObject(field.text() ? "match_phrase" : "term").put(field.path(), value);
    }
    return within(field.nested(), query);
  }

  /** From {@code field}, {@code field:asc} or {@code field:desc}. */
  ObjectNode sort(String sort) {
    String[] parts = sort.split(":", 2);
    String order = parts.length == 1 ? "asc" : parts[1].toLowerCase(Locale.ROOT);
    if (!order.equals("asc") && !order.equals("desc")) {
      throw new BadInputException("sort must look like field:asc or field:desc.");
    }
    Field field = exact(find("sort", parts[0]));
    if (field.text() || !field.nested().isEmpty()) {
      throw new BadInputException(
          "sort: %s is analyzed text or lies in a nested object, so it has no order. Sort by a keyword, number or date."
              .formatted(field.path()));
    }
    return Json.object().put(field.path(), order);
  }

  private Field find(String parameter, String path) {
    Field field = fields.get(path);
    if (field == null) {
      throw new BadInputException(
          "%s: the index has no field %s. %s"
              .formatted(
                  parameter,
                  path,
                  Nearest.of(path, fields.keySet())
                      .map("Did you mean %s?"::formatted)
                      .orElse("Its definition lists them.")));
    }
    return field;
  }

  /** A text field's keyword twin, if it has one. */
  private Field exact(Field field) {
    return fields.values().stream()
        .filter(
            twin ->
                field.text()
                    && twin.type().equals("keyword")
                    && twin.path().startsWith(field.path() + "."))
        .findFirst()
        .orElse(field);
  }

  private static ObjectNode within(String nested, ObjectNode query) {
    return nested.isEmpty()
        ? query
        : Json.object().set("nested", Json.object().put("path", nested).set("query", query));
  }
}
