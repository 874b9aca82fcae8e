package io.searchsync.source;

import io.searchsync.base.Failures;
import java.sql.SQLException;

/** A read was given up, since another session holds a lock. It can be tried again. */
public final class TableLocked extends Failures.Explained {
  TableLocked(SQLException cause) {
    super("MySQL: " + Failures.rootMessage(cause), cause);
  }
}
