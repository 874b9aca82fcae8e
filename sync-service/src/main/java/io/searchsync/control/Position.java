package io.searchsync.control;

import java.util.Comparator;

/**
 * A place in the binlog.
 *
 * @param file empty for the place before all others
 * @param fileCreated when the file was begun, or 0 if not known
 * @param gtids the transactions up to there. Kept only where the state is not on the source, and
 *     never for MariaDB.
 */
public record Position(String file, long offset, long fileCreated, Gtids gtids) {
  /** The place before all others. */
  public static final Position NOWHERE = new Position("", 0);

  /** File names end in a growing number. */
  private static final Comparator<String> FILES =
      Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder());

  public Position(String file, long offset) {
    this(file, offset, 0, Gtids.NONE);
  }

  public Position with(Gtids transactions) {
    return new Position(file, offset, fileCreated, transactions);
  }

  /** Whether this is that place or a later one. */
  public boolean reaches(Position other) {
    int order = FILES.compare(file, other.file);
    return order == 0 ? offset >= other.offset : order > 0;
  }

  /** Whether it also has all of the other's transactions. */
  public boolean covers(Position other) {
    return reaches(other) && gtids.contains(other.gtids);
  }
}
