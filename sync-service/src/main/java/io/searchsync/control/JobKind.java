package io.searchsync.control;

import java.util.Locale;

/** What a job does. It is stored and shown as its {@link #toString}. */
public enum JobKind {
  RECONCILE,
  REINDEX,
  REPLAY,
  RESYNC,
  ROLLBACK,
  SWITCH;

  public static JobKind of(String text) {
    return valueOf(text.toUpperCase(Locale.ROOT));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
