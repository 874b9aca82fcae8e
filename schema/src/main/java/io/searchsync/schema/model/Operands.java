package io.searchsync.schema.model;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.ColumnKind;
import io.searchsync.schema.sql.SqlExpression;
import io.searchsync.schema.sql.ZonedSql;
import java.time.ZoneId;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** What each name in one expression means. */
record Operands(Map<String, Operand> byName) {
  static final Operands NONE = new Operands(Map.of());

  Operand get(String name) {
    return requireNonNull(byName.get(name));
  }

  Collection<Operand> all() {
    return byName.values();
  }

  List<Column> types() {
    return all().stream().map(Operand::type).toList();
  }

  /** In the session's zone. */
  String render(SqlExpression expression) {
    return expression.render(name -> get(name).sql());
  }

  ZonedSql zoned(SqlExpression expression, ZoneId zone) {
    return new ZonedSql(
        expression,
        name -> get(name).sql(),
        zone,
        ofKind(ColumnKind.TIMESTAMP),
        ofKind(ColumnKind.DATETIME));
  }

  /** With other SQL for one name. */
  Operands replacing(String name, String sql) {
    var replaced = new HashMap<>(byName);
    replaced.put(name, new Operand(get(name).own(), sql, UnaryOperator.identity(), List.of()));
    return new Operands(replaced);
  }

  private Set<String> ofKind(ColumnKind kind) {
    return byName.keySet().stream()
        .filter(name -> get(name).type().kind() == kind)
        .collect(toSet());
  }
}
