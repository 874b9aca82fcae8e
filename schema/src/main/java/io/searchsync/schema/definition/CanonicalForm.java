package io.searchsync.schema.definition;

import static java.util.stream.Collectors.joining;

import io.searchsync.schema.Sql;
import io.searchsync.schema.sql.Ordering;
import io.searchsync.schema.sql.SqlExpression;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Writes a definition as one tree per meaning. The tree is itself a valid definition. */
final class CanonicalForm {
  private CanonicalForm() {}

  static ObjectNode whole(Definition definition) {
    ObjectNode json = shape(definition);
    json.put("counter-delay", definition.counterDelay().toMillis() + "ms");
    json.set("settings", definition.settings());
    ArrayNode checks = json.putArray("checks");
    for (Check check : definition.checks()) {
      checks.addObject().put("min-hits", check.minHits()).set("query", check.query().deepCopy());
    }
    return json;
  }

  static ObjectNode shape(Definition definition) {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    source(json, "table", definition.source());
    if (definition.routing() != null) {
      json.put("routing", lower(definition.routing().value()));
    }
    fields(json, definition.fields());
    return json;
  }

  private static void source(ObjectNode json, String key, Source source) {
    json.put(
        key,
        (source.database() == null ? "" : name(source.database()) + ".") + name(source.table()));
    for (Source.JoinPair pair : source.join()) {
      json.withObjectProperty("join").put(lower(pair.parent()), lower(pair.own()));
    }
    if (source.where() != null) {
      json.put("where", source.where().value().canonical());
    }
  }

  private static void fields(ObjectNode parent, List<FieldSpec> fields) {
    for (FieldSpec field : fields) {
      ObjectNode json = parent.withObjectProperty("fields").putObject(field.name());
      if (field instanceof FieldSpec.Joined joined) {
        joined(json, joined);
      } else if (field instanceof FieldSpec.Value value) {
        expression(json, "column", value.expression().value());
      }
      if (field.counter()) {
        json.put("counter", true);
      }
      ZoneId zone = field.timeZone();
      if (zone != null) {
        json.put("time-zone", zone.getId());
      }
      ObjectNode mapping = field.mapping();
      if (mapping != null && !mapping.isEmpty()) {
        json.set("mapping", mapping.deepCopy());
      }
    }
  }

  private static void joined(ObjectNode json, FieldSpec.Joined node) {
    source(json, node.many() ? "many" : "one", node.source());
    if (node.through() != null) {
      source(json.putObject("through"), "table", node.through());
    }
    if (node.orderBy() != null) {
      json.put(
          "order-by",
          node.orderBy().value().stream().map(Ordering::canonical).collect(joining(", ")));
    }
    if (node.limit() != null) {
      json.put("limit", node.limit());
    }
    if (node.value() != null) {
      expression(json, "value", node.value().value());
    }
    if (node.aggregate() != null) {
      json.put("aggregate", node.aggregate().value().canonical());
    }
    fields(json, node.fields());
  }

  private static void expression(ObjectNode json, String columnKey, SqlExpression expression) {
    if (expression.isColumn()) {
      json.put(columnKey, lower(expression.columns().get(0)));
    } else {
      json.put("sql", expression.canonical());
    }
  }

  private static String name(String name) {
    return name.contains(".") || name.contains("`") ? Sql.quote(name) : name;
  }

  private static String lower(String column) {
    return column.toLowerCase(Locale.ROOT);
  }
}
