package io.searchsync.schema.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.ColumnKind;
import io.searchsync.schema.key.KeyCells;
import io.searchsync.schema.key.SelectList;
import io.searchsync.schema.model.Field;
import io.searchsync.schema.model.References;
import io.searchsync.schema.model.TableUse;
import io.searchsync.schema.value.CellWriter;
import io.searchsync.schema.value.JsonBuffer;
import io.searchsync.schema.value.Misfit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What to select for a branch's rows, and how a selected row becomes JSON. */
public final class RowLayout {
  /** Larger types are measured by MySQL first, so that a huge value never reaches the heap. */
  private static final int SMALL_TYPE = 65_535;

  private sealed interface Member {}

  private record Cell(String path, int index, CellWriter writer) implements Member {}

  private record Child(NodeQuery node, KeyCells key) implements Member {}

  private record Term(int number, KeyCells key) {}

  /** Gives the fragment that will hold a node's rows for a parent key. */
  interface Groups {
    Fragment of(NodeQuery node, @Nullable String key);
  }

  private final Member[] members;
  private final byte[][] prefixes;
  private final boolean object;
  private final List<NodeQuery> children = new ArrayList<>();
  private final List<Term> terms = new ArrayList<>();
  private final List<Field.Scalar> large;
  private final int oversizedCell;

  RowLayout(Field.Branch branch, SelectList selection, ReadOptions options, Dialect dialect) {

    object = branch.value() == null;
    List<Field> fields = branch.value() == null ? branch.fields() : List.of(branch.value());
    large =
        fields.stream()
            .filter(Field.Scalar.class::isInstance)
            .map(Field.Scalar.class::cast)
            .filter(RowLayout::isLarge)
            .toList();
    List<String> sizes = large.stream().map(field -> leastBytes(field, dialect)).toList();
    String tooLarge = String.join(" + ", sizes) + " > " + options.maxDocumentBytes();
    members = new Member[fields.size()];
    prefixes = new byte[fields.size()][];
    for (int i = 0; i < members.length; i++) {
      Field field = fields.get(i);
      prefixes[i] = object ? JsonBuffer.member(i == 0 ? '{' : ',', field.name()) : new byte[0];
      if (field instanceof Field.Scalar scalar) {
        String sql = scalar.encoding().select();
        members[i] =
            new Cell(
                scalar.path(),
                selection.add(isLarge(scalar) ? "IF(" + tooLarge + ", NULL, " + sql + ")" : sql),
                scalar.encoding().writer());
      } else {
        NodeQuery node = new NodeQuery((Field.Branch) field, options, dialect);
        children.add(node);
        members[i] = new Child(node, selection.add(node.parentKey()));
      }
    }
    oversizedCell =
        large.isEmpty()
            ? -1
            : selection.add(
                "IF(" + tooLarge + ", " + largestOf(String.join(", ", sizes)) + ", NULL)");
    for (TableUse use : branch.uses()) {
      use.references.forEach(
          reference ->
              terms.add(
                  new Term(reference.number(), selection.add(reference.types(), reference.sql()))));
    }
  }

  public List<NodeQuery> children() {
    return children;
  }

  /** Appends a row, and returns roughly the heap that this took beyond its JSON. */
  int write(byte[][] row, Fragment fragment, Groups groups) {
    JsonBuffer json = fragment.json;
    int overhead = 0;
    for (int i = 0; i < members.length; i++) {
      json.put(prefixes[i]);
      if (members[i] instanceof Cell member) {
        byte[] cell = row[member.index()];
        if (cell == null) {
          json.put(JsonBuffer.NULL);
        } else {
          write(member, cell, fragment);
        }
      } else if (members[i] instanceof Child child) {
        fragment.hole(groups.of(child.node(), child.key().spelled(row)));
        overhead += Fragment.OVERHEAD;
      }
    }
    if (object) {
      json.put('}');
    }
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
