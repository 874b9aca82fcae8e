package io.searchsync.ops.servers;

/**
 * With {@code -Dservers.read-only=true}, services get only the three grants for reading and an
 * embedded state, servers have GTIDs on, and the shared MySQL is read through a replica.
 */
public final class ReadOnlyMode {
  public static final boolean ON = Boolean.getBoolean("servers.read-only");

  private ReadOnlyMode() {}
}
