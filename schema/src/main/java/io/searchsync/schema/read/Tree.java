package io.searchsync.schema.read;

import io.searchsync.schema.key.Key;
import io.searchsync.schema.model.Join;
import io.searchsync.schema.model.TableUse;
import org.jspecify.annotations.Nullable;

/** A table whose rows each point at a parent row. */
record Tree(TableUse use, Join upwards) {
  /** The most rows of one path. */
  static final int DEEPEST = 64;

  private static final String CHILD = "child";

  /** Null unless the use is that of {@code ancestors}. */
  static @Nullable Tree of(TableUse use) {
    return use.above == null ? null : new Tree(use, use.above.join);
  }

  /** SQL for the use's rows, each with each of its children. */
  String withChildren() {
    return use.from()
        + " JOIN "
        + use.table.name().quoted()
        + " "
        + CHILD
        + " ON "
        + upwards.condition(new Key(CHILD, upwards.parent()), use.key(upwards.own()));
  }

  Key childKey() {
    return new Key(CHILD, use.table.rowKey());
  }
}
