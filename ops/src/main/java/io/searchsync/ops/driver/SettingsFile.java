package io.searchsync.ops.driver;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Settings by dotted key, written as the nested YAML that a user would write. */
final class SettingsFile {
  private final Map<String, Object> values = new LinkedHashMap<>();

  void set(String key, @Nullable Object value) {
    if (value == null) {
      values.remove(key);
    } else {
      values.put(key, value);
    }
  }

  String text(String key) {
    return String.valueOf(values.get(key));
  }

  String toYaml() {
    return render(values, "");
  }

  private static String render(Map<String, Object> values, String indent) {
    var yaml = new StringBuilder();
    var groups = new TreeMap<String, Map<String, Object>>();
    values.forEach(
        (key, value) -> {
          int dot = key.indexOf('.');
          if (dot < 0) {
            yaml.append(indent).append(key).append(": ").append(flow(value)).append('\n');
          } else {
            groups
                .computeIfAbsent(key.substring(0, dot), group -> new LinkedHashMap<>())
                .put(key.substring(dot + 1), value);
          }
        });
    return yaml
        + groups.entrySet().stream()
            .map(group -> indent + group.getKey() + ":\n" + render(group.getValue(), indent + "  "))
            .collect(Collectors.joining());
  }

  // JSON is YAML. Anything but a collection, number or boolean is written as its text.
  private static String flow(Object value) {
    boolean plain = value instanceof Number || value instanceof Boolean;
    boolean nested = value instanceof Map || value instanceof Collection;
    return RestClient.JSON.writeValueAsString(plain || nested ? value : value.toString());
  }
}
