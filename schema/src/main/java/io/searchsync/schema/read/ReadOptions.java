package io.searchsync.schema.read;

import java.time.ZoneId;

/**
 * @param zone what DATETIME columns mean, and where expressions run
 * @param maxDocumentBytes a larger document is refused
 * @param maxBatchBytes a larger batch of several documents is given up, to be read in halves
 */
public record ReadOptions(ZoneId zone, int maxDocumentBytes, int maxBatchBytes) {
  public ReadOptions {
    if (maxDocumentBytes < 1 || maxBatchBytes < 1) {
      throw new IllegalArgumentException("The size limits must be positive.");
    }
  }
}
