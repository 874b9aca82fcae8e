package io.searchsync.schema.model;

import static java.util.stream.Collectors.joining;

import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.ColumnKind;
import io.searchsync.schema.catalog.TableName;
import io.searchsync.schema.key.KeyText;
import io.searchsync.schema.sql.Conjuncts;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Sibling joins of one table whose conditions differ only in the constant that one column must
 * equal, as those of a key/value table do. One query reads the rows of them all.
 *
 * @param column as SQL
 * @param constants as SQL. No value equals two of them.
 * @param conditions those that the joins share, each followed by AND
 */
public record Pivot(String column, List<String> constants, String conditions) {
  /**
   * @param first the first of the joins, which stands for them all
   * @param constant the position of this join's own
   */
  public record Share(Pivot pivot, TableUse first, int constant) {}

  /** What joins must have in common. */
  private record Likeness(
      TableName table, Join join, Column column, String conditions, String order) {}

  private record Member(TableUse use, Conjuncts.Equality constant) {}

  /** SQL that is true for the rows of these constants. */
  public String among(IntStream positions) {
    return positions.mapToObj(constants::get).collect(joining(", ", column + " IN (", ")"));
  }

  /** SQL for the position of a row's constant, from 1. */
  public String position() {
    return "FIELD(" + column + ", " + String.join(", ", constants) + ")";
  }

  /**
   * Gives each of these fields' joins its share, where it can have one. The largest groups come
   * first.
   */
  static void merge(List<Field> siblings, Probe probe) throws SQLException {
    var groups = new LinkedHashMap<Likeness, List<Member>>();
    Field.ofRow(siblings)
        .forEach(
            field -> {
              if (field instanceof Field.Branch branch && canShare(branch.rows())) {
                offer(branch.rows(), groups);
              }
            });
    for (var group :
        groups.entrySet().stream()
            .sorted(Comparator.comparingInt(entry -> -entry.getValue().size()))
            .toList()) {
      List<Member> members =
          group.getValue().stream().filter(member -> member.use().share == null).toList();
      if (members.size() > 1) {
        share(group.getKey(), members, probe);
      }
    }
  }

  private static boolean canShare(JoinedRows rows) {
    return rows.uses().size() == 1
        && (rows.form() == Field.Form.ONE
            || (rows.form() == Field.Form.ARRAY && rows.limit() == null));
  }

  private static void offer(JoinedRows rows, Map<Likeness, List<Member>> groups) {
    TableUse use = rows.first();
    for (ConditionBinder.Conjunct part : use.conjuncts) {
      Column column = part.fixed();
      Conjuncts.Equality constant = part.constant();
      if (column != null
          && constant != null
          && (constant.quoted()
              ? column.collation() != null
              : column.kind() == ColumnKind.INTEGER)) {
        String others =
            use.conjuncts.stream()
                .filter(other -> !other.equals(part))
                .map(other -> other.sql() + " AND ")
                .sorted()
                .collect(joining());
        groups
            .computeIfAbsent(
                new Likeness(use.table.name(), use.join, column, others, rows.order(null)),
                unused -> new ArrayList<>())
            .add(new Member(use, constant));
      }
    }
  }

  private static void share(Likeness likeness, List<Member> members, Probe probe)
      throws SQLException {
    Column column = likeness.column();
    List<String> constants =
        members.stream().map(member -> member.constant().literal()).distinct().toList();
    // Under a collation, 'size' and 'Size' can be one value.
    if (column.collation() == null
        || probe.allDiffer(
            constants.stream().map(constant -> KeyText.collated(column, constant)).toList())) {
      var pivot =
          new Pivot(
              members.get(0).use().key(List.of(column)).column(0),
              constants,
              likeness.conditions());
      members.forEach(
          member ->
              member.use().share =
                  new Share(
                      pivot, members.get(0).use(), constants.indexOf(member.constant().literal())));
    }
  }
}
