package io.searchsync.capture;

import io.searchsync.control.Gtids;
import io.searchsync.control.Position;

/** Where capture stands in the binlog. */
final class Cursor {
  /** The stream does not go on from the stored position. */
  static final class PositionLost extends RuntimeException {
    PositionLost(String reason) {
      super(reason);
    }
  }

  private Position boundary;
  private Position sent;

  /** In the boundary's file. */
  private long read;

  Cursor(Position from) {
    boundary = from;
    sent = Position.NOWHERE.with(from.gtids());
    read = from.offset();
  }

  /** The last place between transactions, from which nothing would be missed. */
  Position boundary() {
    return boundary;
  }

  /** Just past the start of the last transaction, however little of it has arrived. */
  Position sent() {
    return sent;
  }

  /**
   * False if the transaction was visible before capture began, and is to be passed over.
   *
   * @param gtid empty if it has none, or they are not kept
   */
  boolean begin(long offset, Gtids gtid) {
    end(offset);
    boolean known = !gtid.isEmpty() && sent.gtids().contains(gtid);
    sent =
        new Position(
            boundary.file(), offset + 1, 0, gtid.isEmpty() ? sent.gtids() : sent.gtids().and(gtid));
    return !known;
  }

  /** Events inside a compressed transaction have no offset. */
  void end(long offset) {
    if (offset > boundary.offset()) {
      boundary = new Position(boundary.file(), offset, boundary.fileCreated(), sent.gtids());
    }
  }

  void readUpTo(long offset) {
    read = Math.max(read, offset);
  }

  void rotate(String file, long offset) {
    if (!file.equals(boundary.file())) {
      boundary = new Position(file, offset, 0, sent.gtids());
      read = offset;
    }
  }

  void identifyFile(long created) {
    if (boundary.fileCreated() != 0 && boundary.fileCreated() != created) {
      throw new PositionLost("the binlog was reset");
    }
    boundary = new Position(boundary.file(), boundary.offset(), created, boundary.gtids());
  }

  /**
   * Whether every event before a former end of the binlog has been read. Such an end lies between
   * transactions, so it closes one of any kind, be it DDL, XA or empty.
   */
  boolean passes(Position end) {
    if (end.file().equals(boundary.file()) && end.offset() == read) {
      end(read);
    }
    return read().reaches(end);
  }

  /** Where the last event ended. */
  Position read() {
    return new Position(boundary.file(), read);
  }

  /**
   * For an end that it {@link #passes}: takes on the transactions that the server had executed by
   * then. False if the binlog has shown them all.
   */
  boolean takeUnlogged(Position end) {
    if (boundary.gtids().contains(end.gtids())) {
      return false;
    }
    boundary = boundary.with(boundary.gtids().and(end.gtids()));
    sent = sent.with(sent.gtids().and(end.gtids()));
    return true;
  }
}
