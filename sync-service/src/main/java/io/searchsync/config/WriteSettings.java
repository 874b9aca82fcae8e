package io.searchsync.config;

import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * @param maxBulkSize largest bulk request sent; keep it under the cluster's http.max_content_length
 * @param maxDocumentSize a larger document becomes a dead letter
 * @param inFlight bulk requests in flight for each index's changes, and for tasks as a whole
 */
public record WriteSettings(
    @DefaultValue("5MB") DataSize maxBulkSize,
    @DefaultValue("10MB") DataSize maxDocumentSize,
    @DefaultValue("2") int inFlight) {
  /** In one read, and so in one batch of writes. */
  public static final int MOST_DOCUMENTS = 5000;

  public WriteSettings {
    Require.that(
        maxBulkSize.toKilobytes() >= 1 && maxBulkSize.toMegabytes() <= 100,
        "max-bulk-size",
        "must be between 1KB and 100MB");
    Require.that(
        maxDocumentSize.toKilobytes() >= 1 && maxDocumentSize.toMegabytes() <= 100,
        "max-document-size",
        "must be between 1KB and 100MB");
    Require.between(inFlight, 1, 32, "in-flight");
  }
}
