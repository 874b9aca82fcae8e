package io.searchsync.schema.read;

import io.searchsync.schema.key.DocumentId;
import io.searchsync.schema.model.Field;
import io.searchsync.schema.value.JsonBuffer;
import io.searchsync.schema.value.Misfit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The JSON of one root row, or of a node's rows for one parent key, with holes where the rows of
 * deeper nodes go. Parents with the same key share one.
 */
final class Fragment {
  /** Roughly what a fragment and its hole take on the heap beyond their JSON. */
  static final int OVERHEAD = 160;

  static final int HOLE_OVERHEAD = 32;

  private static final byte[] ZERO = JsonBuffer.bytes("0");

  private record Hole(int offset, Fragment content) {}

  private record Unfit(String field, Misfit cause) {}

  final JsonBuffer json = new JsonBuffer();
  private final Field.Branch branch;
  private final Field.Form form;
  private List<Hole> holes = List.of();
  private Set<String> references = Set.of();
  private long rows;
  private long size = -1;
  private int largestSize;
  private @Nullable String largestField;
  private boolean oversized;
  private boolean unfitBelow;
  private @Nullable Unfit unfit;

  Fragment(Field.Branch branch) {
    this(branch, branch.form());
  }

  /**
   * @param form {@code ONE} for a single row of a branch that has several
   */
  Fragment(Field.Branch branch, Field.Form form) {
    this.branch = branch;
    this.form = form;
  }

  /** Makes a fragment without holes ready for the next root row. */
  void clear() {
    json.clear();
    references = Set.of();
    size = -1;
    largestSize = 0;
    oversized = false;
    unfit = null;
  }

  /** Counts one more row of a node, and says whether it is within the node's limit. */
  boolean admitRow() {
    Long limit = branch.rows().limit();
    // A unique key can match twice when the join compares by another collation or as numbers.
    return ++rows == 1 || (!form.isSingle() && (limit == null || rows <= limit));
  }

  void hole(Fragment content) {
    if (holes.isEmpty()) {
      holes = new ArrayList<>(2);
    }
    holes.add(new Hole(json.length(), content));
  }

  /** Whether the term is new here. */
  boolean reference(String term) {
    if (references.isEmpty()) {
      references = new HashSet<>();
    }
    return references.add(term);
  }

  void noteSize(String field, int bytes) {
    if (bytes > largestSize && !oversized) {
      largestSize = bytes;
      largestField = field;
    }
  }

  /** MySQL held back a value that no document could take. */
  void noteOversized(String field) {
    oversized = true;
    largestField = field;
  }

  void noteMisfit(String field, Misfit cause) {
    if (unfit == null) {
      unfit = new Unfit(field, cause);
    }
  }

  /**
   * The refusal of its document, if a value at any depth does not fit its mapping. Comes after
   * {@link #size}.
   */
  @Nullable Refusal misfit(DocumentId id) {
    if (unfit != null) {
      return new Refusal(id, unfit.field(), unfit.cause().about(unfit.field()));
    }
    return !unfitBelow
        ? null
        : holes.stream()
            .map(hole -> hole.content().misfit(id))
            .filter(Objects::nonNull)
            .findFirst()
            .orElseThrow();
  }

  /** The bytes that it expands to, at most 2^31, known before any are copied. */
  long size() {
    if (size < 0) {
      long total =
          !form.isSingle()
              ? json.length() + 2L
              : json.length() == 0 ? empty().length : json.length();
      for (int i = 0; i < holes.size(); i++) {
        Fragment content = holes.get(i).content();
        total += content.size();
        unfitBelow |= content.unfit != null || content.unfitBelow;
      }
      size = oversized ? Integer.MAX_VALUE + 1L : Math.min(total, Integer.MAX_VALUE + 1L);
    }
    return size;
  }

  /** The field that takes most of the size: the deepest one that alone takes over half. */
  String culprit() {
    Fragment largest =
        holes.stream()
            .map(Hole::content)
            .max(Comparator.comparingLong(Fragment::size))
            .orElse(null);
    boolean root = branch.path().isEmpty();
    if (!oversized
        && largest != null
        && largest.size() > largestSize
        && (root || largest.size() > size() / 2)) {
      return largest.culprit();
    }
    return largestField != null && (oversized || root || largestSize > size() / 2)
        ? largestField
        : branch.path();
  }

  void expand(JsonBuffer out, Set<String> terms) {
    if (!form.isSingle()) {
      out.put(form.isArray() ? '[' : '{');
    } else if (json.length() == 0) {
      out.put(empty());
    }
    int copied = 0;
    for (int i = 0; i < holes.size(); i++) {
      Hole hole = holes.get(i);
      out.put(json.array(), copied, hole.offset());
      copied = hole.offset();
      hole.content().expand(out, terms);
    }
    out.put(json.array(), copied, json.length());
    if (!form.isSingle()) {
      out.put(form.isArray() ? ']' : '}');
    }
    if (!references.isEmpty()) {
      terms.addAll(references);
    }
  }

  private byte[] empty() {
    return form == Field.Form.COUNT ? ZERO : JsonBuffer.NULL;
  }
}
