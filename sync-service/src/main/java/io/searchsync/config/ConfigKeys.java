package io.searchsync.config;

import io.searchsync.schema.Nearest;
import java.lang.reflect.RecordComponent;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.origin.OriginLookup;
import org.springframework.boot.origin.TextResourceOrigin;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;

/** The keys written in the config file: where each stands, and whether it exists. */
final class ConfigKeys {
  private static final String ROOT = "searchsync";
  private static final Set<String> SPRING_ROOTS =
      Set.of("server", "logging", "management", "spring", "springdoc");

  private final Path path;
  private final Map<String, Integer> lines = new LinkedHashMap<>();
  private final Set<String> emptySections = new HashSet<>();

  ConfigKeys(Path path, List<PropertySource<?>> sources) {
    this.path = path;
    for (PropertySource<?> source : sources) {
      for (String key : ((EnumerablePropertySource<?>) source).getPropertyNames()) {
        int line =
            OriginLookup.getOrigin(source, key) instanceof TextResourceOrigin origin
                    && origin.getLocation() != null
                ? origin.getLocation().getLine() + 1
                : 1;
        lines.put(key, line);
        if ("".equals(source.getProperty(key))) {
          emptySections.add(key);
        }
      }
    }
  }

  String place(String key) {
    return lines.entrySet().stream()
        .filter(entry -> relaxed(entry.getKey()).equals(relaxed(key)))
        .findFirst()
        .map(entry -> "%s:%d: %s".formatted(path, entry.getValue(), key))
        .orElse("%s: %s".formatted(path, key));
  }

  void refuseUnknown() {
    var known = new ArrayList<String>();
    var maps = new ArrayList<String>();
    collect(ROOT, Settings.class, known, maps);
    var problems = new ArrayList<String>();
    for (String key : lines.keySet()) {
      String plain = relaxed(key);
      boolean fine =
          SPRING_ROOTS.contains(plain.replaceFirst("\\..*", ""))
              || known.stream()
                  .map(ConfigKeys::relaxed)
                  .anyMatch(
                      name ->
                          name.equals(plain)
                              || (emptySections.contains(key) && name.startsWith(plain + ".")))
              || maps.stream().anyMatch(name -> plain.startsWith(relaxed(name) + "."));
      if (!fine) {
        problems.add(place(key) + " is not a setting. " + advice(key, known));
      }
    }
    if (!problems.isEmpty()) {
      throw new BadInputException(problems);
    }
  }

  private static String advice(String key, List<String> known) {
    String leaf = key.substring(key.lastIndexOf('.') + 1);
    return Nearest.of(key, known)
        .or(() -> known.stream().filter(name -> name.endsWith("." + leaf)).findFirst())
        .map("Did you mean %s?"::formatted)
        .orElse("docs/settings.md lists them all.");
  }

  private static void collect(
      String prefix, Class<?> section, List<String> known, List<String> maps) {
    for (RecordComponent part : section.getRecordComponents()) {
      String name = prefix + "." + DataObjectPropertyName.toDashedForm(part.getName());
      if (part.getType().isRecord() && part.getType() != Secret.class) {
        collect(name, part.getType(), known, maps);
        continue;
      }
      known.add(name);
      if (part.getType() == Map.class) {
        maps.add(name);
      }
    }
  }

  /** Spring matches keys whatever their dashes and letter case. */
  private static String relaxed(String key) {
    return key.replaceAll("\\[\\d+]|[-_]", "").toLowerCase(Locale.ROOT);
  }
}
