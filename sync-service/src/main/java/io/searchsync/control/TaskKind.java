package io.searchsync.control;

import java.util.Locale;

/** What a task does. It is stored and shown as its {@link #toString}. */
public enum TaskKind {
  LOAD,
  FAN_OUT,
  CASCADE,
  COMPARE,
  RESYNC,
  REPLAY,
  RETRY;

  public static TaskKind of(String text) {
    return valueOf(text.toUpperCase(Locale.ROOT).replace('-', '_'));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
