package io.searchsync.schema.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.ColumnKind;
import io.searchsync.schema.key.KeyCells;
import io.searchsync.schema.key.SelectList;
import io.searchsync.schema.model.Field;
import io.searchsync.schema.model.IdList;
import io.searchsync.schema.model.Pivot;
import io.searchsync.schema.model.References;
import io.searchsync.schema.model.TableUse;
import io.searchsync.schema.value.CellWriter;
import io.searchsync.schema.value.JsonBuffer;
import io.searchsync.schema.value.MappingKind;
import io.searchsync.schema.value.Misfit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What to select for a branch's rows, and how a selected row becomes JSON. */
public final class RowLayout {
  /** Larger types are measured by MySQL first, so that a huge value never reaches the heap. */
  private static final int SMALL_TYPE = 65_535;

  /** For each character of a list of ids, which the next query spells out. */
  private static final int LIST_OVERHEAD = 12;

  private sealed interface Member {}

  private record Cell(String path, int index, CellWriter writer) implements Member {}

  /** The numbers of one of the {@link #children}, and of a node in it. */
  private record Child(int query, int node) implements Member {}

  /**
   * @param prefixes the text before each member
   * @param required cells without which the object is null
   */
  private record Members(List<Member> members, List<byte[]> prefixes, List<Integer> required)
      implements Member {}

  private record Term(int number, KeyCells key) {}

  /**
   * Gives the fragments that will hold a query's rows for a parent key, one for each of its nodes.
   */
  interface Groups {
    Fragment[] of(NodeQuery query, @Nullable String key);
  }

  private final List<NodeQuery> children = new ArrayList<>();
  private final List<KeyCells> childKeys = new ArrayList<>();
  private final List<Term> terms = new ArrayList<>();
  private final List<Field.Scalar> large;
  private final Member content;
  private final int oversizedCell;
  private final int keyCell;

  RowLayout(Field.Branch branch, SelectList selection, ReadOptions options, Dialect dialect) {
    List<Field> fields = branch.value() == null ? branch.fields() : List.of(branch.value());
    large =
        Field.ofRow(fields)
            .filter(Field.Scalar.class::isInstance)
            .map(Field.Scalar.class::cast)
            .filter(RowLayout::isLarge)
            .toList();
    List<String> sizes = large.stream().map(field -> leastBytes(field, dialect)).toList();
    String overLimit = " > " + options.maxDocumentBytes();
    String tooLarge = String.join(" + ", sizes) + overLimit;
    String ownSizes =
        large.stream()
            .filter(field -> !field.namesJoins())
            .map(field -> leastBytes(field, dialect))
            .collect(joining(" + "));
    var members = new HashMap<String, Member>();
    var sharing = new LinkedHashMap<Object, List<Field.Branch>>();
    for (Field field : Field.ofRow(fields).toList()) {
      if (field instanceof Field.Scalar scalar) {
        // A subquery is too dear to repeat in every other cell.
        String sql =
            !isLarge(scalar)
                ? scalar.select()
                : "IF("
                    + (scalar.namesJoins() ? leastBytes(scalar, dialect) : ownSizes)
                    + overLimit
                    + ", NULL, "
                    + scalar.select()
                    + ")";
        members.put(field.path(), new Cell(field.path(), selection.add(sql), scalar.writer()));
      } else if (field instanceof Field.Branch child) {
        Pivot.Share share = child.use().share;
        sharing
            .computeIfAbsent(
                share == null ? child.path() : share.first(), unused -> new ArrayList<>())
            .add(child);
      }
    }
    for (List<Field.Branch> branches : sharing.values()) {
      var query = new NodeQuery(branches, options, dialect);
      query.nodes.forEach(
          node -> members.put(node.branch().path(), new Child(children.size(), node.number())));
      children.add(query);
      childKeys.add(query.matching.selectInParent(selection));
    }
    content =
        branch.value() == null
            ? object(fields, members, false)
            : requireNonNull(members.get(branch.path()));
    oversizedCell =
        large.isEmpty()
            ? -1
            : selection.add(
                "IF(" + tooLarge + ", " + largestOf(String.join(", ", sizes)) + ", NULL)");
    keyCell = branch.key() == null ? -1 : selection.add(branch.key());
    for (TableUse use : branch.rows().uses()) {
      use.references.forEach(
          reference ->
              terms.add(
                  new Term(reference.number(), selection.add(reference.types(), reference.sql()))));
    }
  }

  /**
   * @param whole whether the index takes the object only with all its values, as it does a point
   */
  private static Members object(List<Field> fields, Map<String, Member> byPath, boolean whole) {
    var object = new Members(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    for (Field field : fields) {
      Member member =
          field instanceof Field.Group group
              ? object(
                  group.fields(),
                  byPath,
                  group.mapping() != null
                      && Set.of(MappingKind.POINT, MappingKind.COMPLETION)
                          .contains(MappingKind.of(group.mapping())))
              : requireNonNull(byPath.get(field.path()));
      object
          .prefixes()
          .add(JsonBuffer.member(object.members().isEmpty() ? '{' : ',', field.name()));
      object.members().add(member);
      if (whole && member instanceof Cell cell) {
        object.required().add(cell.index());
      }
    }
    return object;
  }

  public List<NodeQuery> children() {
    return children;
  }

  /** The row's key in its parent's object, if it has one. */
  byte @Nullable [] key(byte[][] row) {
    return row[keyCell];
  }

  /** Appends a row, and returns roughly the heap that this took beyond its JSON. */
  int write(byte[][] row, Fragment fragment, Groups groups) {
    int overhead = 0;
    Fragment[][] joined = new Fragment[children.size()][];
    for (int i = 0; i < joined.length; i++) {
      NodeQuery child = children.get(i);
      String key = childKeys.get(i).spelled(row);
      if (key != null && child.matching instanceof ListMatching) {
        overhead += LIST_OVERHEAD * key.length();
        if (IdList.isTooLong(key)) {
          fragment.noteMisfit(
              child.branch().path(),
              new Misfit(
                  "comes from a list of over %s characters. Keep such a list in a link table, and join `through` it."
                      .formatted(IdList.LONGEST)));
        }
      }
      joined[i] = groups.of(child, key);
      overhead += Fragment.OVERHEAD * joined[i].length;
    }
    write(content, row, fragment, joined);
    if (oversizedCell >= 0 && row[oversizedCell] != null) {
      fragment.noteOversized(
          large.get(Integer.parseInt(new String(row[oversizedCell], UTF_8)) - 1).path());
    }
    for (Term term : terms) {
      List<String> values = term.key().texts(row);
      if (values != null && fragment.reference(References.term(term.number(), values))) {
        overhead += Fragment.OVERHEAD;
      }
    }
    return overhead;
  }

  private static void write(Member member, byte[][] row, Fragment fragment, Fragment[][] joined) {
    if (member instanceof Cell cell && row[cell.index()] != null) {
      write(cell, row[cell.index()], fragment);
    } else if (member instanceof Child child) {
      fragment.hole(joined[child.query()][child.node()]);
    } else if (member instanceof Members object && hasAll(object.required(), row)) {
      for (int i = 0; i < object.members().size(); i++) {
        fragment.json.put(object.prefixes().get(i));
        write(object.members().get(i), row, fragment, joined);
      }
      fragment.json.put('}');
    } else {
      fragment.json.put(JsonBuffer.NULL);
    }
  }

  private static boolean hasAll(List<Integer> cells, byte[][] row) {
    return cells.isEmpty() || cells.stream().allMatch(cell -> row[cell] != null);
  }

  private static void write(Cell member, byte[] cell, Fragment fragment) {
    try {
      member.writer().write(cell, fragment.json);
      fragment.noteSize(member.path(), cell.length);
    } catch (Misfit e) {
      fragment.json.put(JsonBuffer.NULL);
      fragment.noteMisfit(member.path(), e);
    }
  }

  private static boolean isLarge(Field.Scalar field) {
    return switch (field.type().kind()) {
      case JSON, GEOMETRY -> true;
      case TEXT, BINARY -> field.type().size() > SMALL_TYPE;
      default -> false;
    };
  }

  /**
   * SQL for a size that the value's JSON reaches at least. Some forms are stored wider than their
   * JSON.
   */
  private static String leastBytes(Field.Scalar field, Dialect dialect) {
    Column type = field.type();
    boolean storedWider =
        type.kind() == ColumnKind.JSON
            || type.kind() == ColumnKind.GEOMETRY
            || type.hasWideCharacters();
    return "IFNULL("
        + (type.dataType().equals("json") && dialect.measuresJson()
            ? "JSON_STORAGE_SIZE("
            : "LENGTH(")
        + field.sql()
        + (storedWider ? ") DIV 4, 0)" : "), 0)");
  }

  /** SQL for the position of the largest, from 1. */
  private static String largestOf(String sizes) {
    return "FIELD(GREATEST(0, " + sizes + "), " + sizes + ")";
  }
}
