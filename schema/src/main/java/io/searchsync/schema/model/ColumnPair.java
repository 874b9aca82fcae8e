package io.searchsync.schema.model;

import io.searchsync.schema.catalog.Column;

/** Two columns that a join compares. */
record ColumnPair(Column parent, Column own) {
  ColumnPair reversed() {
    return new ColumnPair(/* parent= */ own, /* own= */ parent);
  }
}
