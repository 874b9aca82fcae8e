package io.searchsync.config;

import java.time.Duration;

/** Lets a settings record refuse nonsense by the name of its key. */
final class Require {
  private Require() {}

  /** Carries the key, relative to the record, so that the loader can name the line. */
  static final class Violation extends RuntimeException {
    final String key;

    Violation(String key, String message) {
      super(message);
      this.key = key;
    }
  }

  static void that(boolean holds, String key, String otherwise) {
    if (!holds) {
      throw new Violation(key, otherwise);
    }
  }

  static void text(String value, String key, String what) {
    that(!value.isBlank(), key, "is missing; set it to " + what);
  }

  static void between(long value, long min, long max, String key) {
    that(
        value >= min && value <= max,
        key,
        "is %d; set it between %d and %d".formatted(value, min, max));
  }

  static void atLeast(Duration value, Duration min, String key) {
    that(
        value.compareTo(min) >= 0,
        key,
        "is too short; set at least %ds, with a unit as in 30s, 5m or 2h"
            .formatted(min.toSeconds()));
  }

  static void address(String host, int port, String section) {
    that(
        host.matches("[\\w.\\-]+|\\[[\\p{XDigit}:.]+]"),
        "host",
        "must be a host name or address alone; the port goes in %s.port".formatted(section));
    between(port, 1, 65535, "port");
  }
}
