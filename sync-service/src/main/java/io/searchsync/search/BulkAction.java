package io.searchsync.search;

import io.searchsync.schema.key.DocumentId;
import io.searchsync.schema.key.Placement;
import org.jspecify.annotations.Nullable;

/** One item of a bulk request, under an external version. */
public interface BulkAction {
  DocumentId id();

  Placement placement();

  long version();

  /** Null for a delete. */
  byte @Nullable [] body();

  default int approximateBytes() {
    int action = 100;
    byte[] body = body();
    return action + id().text().length() + (body == null ? 0 : body.length);
  }
}
