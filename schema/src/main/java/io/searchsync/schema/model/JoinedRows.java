package io.searchsync.schema.model;

import static java.util.stream.Collectors.joining;

import java.util.HashSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which rows a join gives each parent, and in what order.
 *
 * @param uses the link tables, if any, then the table itself
 * @param orderBy the user's terms, as SQL
 * @param ties terms that make the order total. Empty if there can be only one row, or the order
 *     cannot show.
 */
public record JoinedRows(
    List<TableUse> uses,
    Field.Form form,
    List<String> orderBy,
    List<String> ties,
    @Nullable Long limit) {
  public TableUse first() {
    return uses.get(0);
  }

  public TableUse last() {
    return uses.get(uses.size() - 1);
  }

  /** SQL that joins the other tables to the first. */
  public String joins() {
    return uses.stream().skip(1).map(TableUse::joinClause).collect(joining());
  }

  /** The tables' own conditions, each followed by AND. */
  public String conditions() {
    return uses.stream()
        .filter(use -> use.where != null)
        .map(use -> use.where + " AND ")
        .collect(joining());
  }

  /**
   * The terms of ORDER BY, if any.
   *
   * @param listed SQL for a row's place in its parent's list of ids, if it has one
   */
  public List<String> order(@Nullable String listed) {
    // Two link rows can lead to one row, and bring other terms for cascades.
    Stream<String> links =
        uses.subList(0, limit != null || form == Field.Form.KEYED ? uses.size() - 1 : 0).stream()
            .flatMap(link -> link.references.stream())
            .flatMap(reference -> reference.sql().stream());
    return ties.isEmpty()
        ? List.of()
        : Stream.of(orderBy.stream(), Stream.ofNullable(listed), ties.stream(), links)
            .flatMap(terms -> terms)
            .toList();
  }

  /**
   * A value of the one row, or the aggregate, as SQL that can stand in a query of the parent's
   * table.
   */
  String subquery(String select) {
    TableUse first = first();
    IdList list = first.join.list();
    String order =
        sql(order(list == null ? null : list.position(first.parentKey(), first.ownKey())).stream());
    return "(SELECT "
        + select
        + " FROM "
        + first.from()
        + joins()
        + " WHERE "
        + conditions()
        + first.joinCondition()
        + (order.isEmpty() ? "" : " ORDER BY " + order + " LIMIT 1")
        + ")";
  }

  /** Leaves out a column that comes again, which would keep MySQL from using an index's order. */
  public static String sql(Stream<String> terms) {
    var seen = new HashSet<String>();
    return terms.filter(term -> seen.add(term.replaceFirst(" DESC$", ""))).collect(joining(", "));
  }
}
