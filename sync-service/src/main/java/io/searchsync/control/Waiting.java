package io.searchsync.control;

/**
 * Changes that wait in one place to be written to a generation.
 *
 * @param sinceMillis when MySQL committed the oldest, in epoch milliseconds
 */
public record Waiting(long generation, long changes, long sinceMillis) {}
