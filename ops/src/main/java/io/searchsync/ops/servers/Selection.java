package io.searchsync.ops.servers;

import java.util.List;

/** Reads a server version from a system property. */
final class Selection {
  private Selection() {}

  static <V extends Enum<V>> V of(String property, V fallback) {
    String name = System.getProperty(property, fallback.toString());
    List<V> known = List.of(fallback.getDeclaringClass().getEnumConstants());
    return known.stream()
        .filter(version -> version.toString().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "-D%s=%s is not one of %s".formatted(property, name, known)));
  }
}
