package io.searchsync.kafka;

/**
 * Says that a subject is stale.
 *
 * @param tick a snapshot at this tick or later holds the change
 * @param committedMillis when MySQL committed the oldest change of its batch
 */
public record Event(long generation, long tick, long committedMillis, Subject subject) {}
