package io.searchsync.source;

import org.jspecify.annotations.Nullable;

/**
 * A MySQL server that is read, as the API shows it.
 *
 * @param address as the settings have it
 * @param name the server's own for itself, which tells where that address leads. Null if unknown.
 * @param lagMillis how far a replica is behind: the source behind its primary, and the one for
 *     scans behind the source
 * @param problem why it gets no changes, or why scans are paused, with the cure
 */
public record ServerStatus(
    Role role,
    String address,
    @Nullable String name,
    boolean replica,
    long lagMillis,
    @Nullable String problem) {
  /** Written in lower case. */
  public enum Role {
    /** Its binlog is followed, and changed documents are read there. */
    SOURCE,
    /** Loads and passes scan it. */
    SCANS
  }
}
