package io.searchsync.schema.read;

import static java.util.Objects.requireNonNull;

import io.searchsync.schema.key.Key;
import io.searchsync.schema.key.KeyCells;
import io.searchsync.schema.key.SelectList;
import io.searchsync.schema.model.IdList;
import io.searchsync.schema.model.TableUse;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a query is asked for the rows of some parents, and says whose each row is. */
interface Matching {
  /** Adds to the parents' query what each of them is asked for by. */
  KeyCells selectInParent(SelectList selection);

  /** The columns that tell a row's parent. */
  Key match();

  /**
   * @param keys of the parents, or null for a placeholder
   */
  String from(@Nullable List<String> keys);

  /** SQL that is true for the rows of these parents. */
  String among(@Nullable List<String> keys);

  /** The key of the parent whose {@link #match} is spelled so. */
  String parent(String match, List<String> keys);

  /** SQL for a row's place in its parent's list of ids, if it has one. */
  default @Nullable String position() {
    return null;
  }

  static Matching of(TableUse use) {
    TableUse parent = requireNonNull(use.parent);
    IdList list = use.join.list();
    if (list != null) {
      return new ListMatching(list, use);
    }
    return use.join.isExact()
        ? new ByKey(use.parentKey(), use.ownKey(), use.from())
        : new ByKey(parent.rowKey(), parent.rowKey(), parent.from() + use.joinClause());
  }

  /** For the parent rows of a tree's rows. */
  static Matching upwards(Tree tree) {
    TableUse use = tree.use();
    return tree.upwards().isExact()
        ? new ByKey(use.key(tree.upwards().parent()), use.key(tree.upwards().own()), use.from())
        : new ByKey(use.rowKey(), tree.childKey(), tree.withChildren());
  }

  /**
   * Where equal values are spelled alike, rows are asked for by their join values. Otherwise the
   * query joins the parent's table and asks by its key, so that MySQL decides what matches.
   */
  record ByKey(Key parentKey, Key match, String tables) implements Matching {
    @Override
    public KeyCells selectInParent(SelectList selection) {
      return selection.add(parentKey);
    }

    @Override
    public String from(@Nullable List<String> keys) {
      return tables;
    }

    @Override
    public String among(@Nullable List<String> keys) {
      return keys == null ? "(" + match.list() + ") IN (...)" : match.among(keys);
    }

    @Override
    public String parent(String spelled, List<String> keys) {
      return spelled;
    }
  }
}
