package io.searchsync.schema.definition;

import static java.util.stream.Collectors.joining;

import io.searchsync.schema.Sql;
import io.searchsync.schema.sql.SqlExpression;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Writes a definition as one tree per meaning. The whole tree is itself a valid definition. Its
 * hash is stored, so a key that a definition does not use must not appear in it.
 */
final class CanonicalForm {

  private final BiFunction<Source, String, String> spelling;

  /** Whether to write the keys too that change no document. */
  private final boolean whole;

  private CanonicalForm(BiFunction<Source, String, String> spelling, boolean whole) {
    this.spelling = spelling;
    this.whole = whole;
  }

  private static CanonicalForm inLowerCase(boolean whole) {
    return new CanonicalForm((table, name) -> name.toLowerCase(Locale.ROOT), whole);
  }

  static ObjectNode whole(Definition definition) {
    ObjectNode json = inLowerCase(true).root(definition);
    json.put("counter-delay", definition.counterDelay().toMillis() + "ms");
    json.set("settings", definition.settings());
    ArrayNode checks = json.putArray("checks");
    for (Check check : definition.checks()) {
      checks.addObject().put("min-hits", check.minHits()).set("query", check.query().deepCopy());
    }
    for (Alias alias : definition.aliases()) {
      json.withObjectProperty("aliases").set(alias.name(), alias.properties().deepCopy());
    }
    return json;
  }

  static ObjectNode shape(Definition definition) {
    return inLowerCase(false).root(definition);
  }

  /** The shape with no column's name in it. Those go to {@code columns}, in order. */
  static ObjectNode outline(Definition definition, BiConsumer<Source, String> columns) {
    return new CanonicalForm(
            (table, name) -> {
              columns.accept(table, name);
              return "";
            },
            false)
        .root(definition);
  }

  private ObjectNode root(Definition definition) {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    Source table = definition.source();
    source(json, "table", table, table);
    if (definition.id() != null) {
      json.put("id", definition.id().canonical(in(table)));
    }
    if (definition.routing() != null) {
      json.put("routing", spelling.apply(table, definition.routing().value()));
    }
    fields(json, definition.fields(), table);
    if (!definition.mappings().value().isEmpty()) {
      json.set("mappings", definition.mappings().value().deepCopy());
    }
    return json;
  }

  private void source(ObjectNode json, String key, Source source, Source parent) {
    json.put(
        key,
        (source.database() == null ? "" : name(source.database()) + ".") + name(source.table()));
    for (Source.JoinPair pair : source.join()) {
      json.withObjectProperty("join")
          .put(spelling.apply(parent, pair.parent()), spelling.apply(source, pair.own()));
    }
    if (source.split() != null) {
      json.put("split", source.split().value());
    }
    if (source.where() != null) {
      json.put("where", source.where().value().canonical(in(source)));
    }
    if (whole) {
      source
          .renamed()
          .forEach(
              (before, after) ->
                  json.withObjectProperty("renamed").put(before, spelling.apply(source, after)));
    }
  }

  private void order(ObjectNode json, Source source) {
    if (source.orderBy() != null) {
      json.put(
          "order-by",
          source.orderBy().value().stream()
              .map(term -> term.canonical(in(source)))
              .collect(joining(", ")));
    }
  }

  private void fields(ObjectNode parent, List<FieldSpec> fields, Source row) {
    for (FieldSpec field : fields) {
      ObjectNode json = parent.withObjectProperty("fields").putObject(field.name());
      if (field instanceof FieldSpec.Joined joined) {
        joined(json, joined, row);
      } else if (field instanceof FieldSpec.Value value) {
        expression(json, "column", value.expression().value(), row);
        if (value.split() != null) {
          json.put("split", value.split());
        }
      } else {
        fields(json, field.fields(), row);
      }
      traits(json, field.traits());
    }
  }

  private void traits(ObjectNode json, FieldSpec.Traits traits) {
    if (whole && traits.counter()) {
      json.put("counter", true);
    }
    if (traits.hidden()) {
      json.put("hidden", true);
    }
    if (traits.timeZone() != null) {
      json.put("time-zone", traits.timeZone().getId());
    }
    if (traits.mapping() != null && !traits.mapping().isEmpty()) {
      json.set("mapping", traits.mapping().deepCopy());
    }
  }

  private void joined(ObjectNode json, FieldSpec.Joined node, Source row) {
    Source table = node.source();
    ArrayNode links = json.arrayNode();
    Source parent = row;
    for (Source link : node.sources().subList(0, node.sources().size() - 1)) {
      ObjectNode entry = links.addObject();
      source(entry, "table", link, parent);
      order(entry, link);
      parent = link;
    }
    source(json, node.kind().key(), table, parent);
    if (!links.isEmpty()) {
      json.set("through", links.size() == 1 ? links.get(0) : links);
    }
    order(json, table);
    for (Source.JoinPair pair : node.parent()) {
      if (pair.own().isEmpty()) {
        json.put("parent", spelling.apply(table, pair.parent()));
      } else {
        json.withObjectProperty("parent")
            .put(spelling.apply(table, pair.parent()), spelling.apply(table, pair.own()));
      }
    }
    if (node.limit() != null) {
      json.put("limit", node.limit());
    }
    if (node.key() != null) {
      json.put("key", node.key().value().canonical(in(table)));
    }
    if (node.value() != null) {
      expression(json, "value", node.value().value(), table);
    }
    if (node.aggregate() != null) {
      json.put("aggregate", node.aggregate().value().canonical(in(table)));
    }
    fields(json, node.fields(), table);
  }

  private void expression(ObjectNode json, String columnKey, SqlExpression expression, Source row) {
    if (expression.isColumn()) {
      json.put(columnKey, spelling.apply(row, expression.names().get(0)));
    } else {
      json.put("sql", expression.canonical(in(row)));
    }
  }

  private UnaryOperator<String> in(Source table) {
    return name -> spelling.apply(table, name);
  }

  private static String name(String name) {
    return name.contains(".") || name.contains("`") ? Sql.quote(name) : name;
  }
}
