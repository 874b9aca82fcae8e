package io.searchsync.kafka;

/** The Kafka topics that each index has. */
public enum Lane {
  /** Written at once. */
  CHANGES,
  /** Changes to counter fields alone, held for the index's delay so that they merge. */
  COUNTERS
}
