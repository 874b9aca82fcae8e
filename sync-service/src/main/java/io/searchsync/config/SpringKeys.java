package io.searchsync.config;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The keys that Spring itself knows, from the descriptions that its jars carry. */
final class SpringKeys {
  static final Set<String> ROOTS = Set.of("server", "logging", "management", "spring", "springdoc");

  private SpringKeys() {}

  static List<KnownKey> all() {
    var keys = new ArrayList<KnownKey>();
    try {
      for (URL file :
          Collections.list(
              SpringKeys.class
                  .getClassLoader()
                  .getResources("META-INF/spring-configuration-metadata.json"))) {
        try (InputStream in = file.openStream()) {
          for (JsonNode key : JsonMapper.shared().readTree(in).path("properties")) {
            if (!key.path("deprecation").path("level").asString("").equals("error")) {
              keys.add(
                  new KnownKey(key.path("name").asString(), shape(key.path("type").asString(""))));
            }
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return keys;
  }

  private static KnownKey.Shape shape(String type) {
    return type.startsWith("java.util.") || type.endsWith("[]")
        ? KnownKey.Shape.MAP
        : KnownKey.Shape.VALUE;
  }
}
