package io.searchsync.schema.model;

import static java.util.stream.Collectors.joining;

import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.ColumnKind;
import io.searchsync.schema.catalog.TableName;
import io.searchsync.schema.key.Key;
import io.searchsync.schema.key.KeyText;
import io.searchsync.schema.sql.Conjuncts;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Sibling joins of one table whose conditions differ only in the constant that one column must
 * equal, as those of a key/value table do. One query reads the rows of them all.
 *
 * @param constants no value equals two of them
 * @param conditions those that the joins share, each followed by AND
 */
public record Pivot(Key column, List<Conjuncts.Constant> constants, String conditions) {
  /**
   * With fewer, comparing by the collation costs little, and leaves MySQL the choice of an index on
   * the column.
   */
  private static final int MANY = 8;

  /**
   * @param first the first of the joins, which stands for them all
   * @param constant the position of this join's own
   */
  public record Share(Pivot pivot, TableUse first, int constant) {}

  /** What joins must have in common. */
  private record Likeness(
      TableName table, Join join, Column column, String conditions, List<String> order) {}

  private record Member(TableUse use, Conjuncts.Constant constant) {}

  /** SQL that is true for the rows of the constants at these positions. */
  public String among(BitSet positions) {
    String literals = literals(positions.stream().mapToObj(constants::get));
    String equal = column.list() + " IN (" + literals + ")";
    return isText() && positions.cardinality() >= MANY
        ? "(" + isSpelledAs(literals) + " OR " + equal + ")"
        : equal;
  }

  /** SQL for a row's constant, as the definition spells it. */
  public String constant() {
    String all = literals(constants.stream());
    return isText()
        ? "IF(%s, CONVERT(%s USING utf8mb4), CONVERT(ELT(FIELD(%2$s, %3$s), %3$s) USING utf8mb4))"
            .formatted(isSpelledAs(all), column.list(), all)
        : KeyText.select(column.columns().get(0), column.list());
  }

  /** Most rows are, and comparing bytes takes a fraction of the time. */
  private String isSpelledAs(String literals) {
    return "CAST(CONVERT(" + column.list() + " USING utf8mb4) AS BINARY) IN (" + literals + ")";
  }

  private boolean isText() {
    return constants.get(0).quoted();
  }

  private static String literals(Stream<Conjuncts.Constant> constants) {
    return constants.map(Conjuncts.Constant::literal).collect(joining(", "));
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
      Conjuncts.Constant constant = part.constant();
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
    List<Conjuncts.Constant> constants = members.stream().map(Member::constant).distinct().toList();
    // Under a collation, 'size' and 'Size' can be one value.
    if (column.collation() == null
        || probe.allDiffer(
            constants.stream()
                .map(constant -> KeyText.collated(column, constant.literal()))
                .toList())) {
      TableUse first = members.get(0).use();
      var pivot = new Pivot(first.key(List.of(column)), constants, likeness.conditions());
      members.forEach(
          member ->
              member.use().share = new Share(pivot, first, constants.indexOf(member.constant())));
    }
  }
}
