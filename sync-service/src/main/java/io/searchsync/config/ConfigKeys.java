package io.searchsync.config;

import static java.util.Objects.requireNonNull;

import io.searchsync.schema.Nearest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The keys written in the config file: where each stands, and whether it exists. */
final class ConfigKeys {
  /** Spring's keys in everyday use, which spare a command the reading of all the others. */
  private static final List<KnownKey> EVERYDAY =
      List.of(
          new KnownKey("server.port", KnownKey.Shape.VALUE),
          new KnownKey("server.address", KnownKey.Shape.VALUE),
          new KnownKey("logging.level", KnownKey.Shape.MAP));

  private final Path path;
  private final Map<String, ConfigYaml.Entry> entries;

  ConfigKeys(Path path, Map<String, ConfigYaml.Entry> entries) {
    this.path = path;
    this.entries = entries;
  }

  String place(String key) {
    String sought = KnownKey.relax(key);
    return entries.keySet().stream()
        .filter(
            written ->
                KnownKey.relax(written).equals(sought)
                    || KnownKey.isBelow(KnownKey.relax(written), sought))
        .findFirst()
        .map(written -> place(written, key))
        .orElse("%s: %s".formatted(path, key));
  }

  private String place(String written, String shown) {
    return "%s:%d: %s".formatted(path, requireNonNull(entries.get(written)).line(), shown);
  }

  void refuseUnknown() {
    var known = new ArrayList<>(KnownKey.of(ConfigFile.ROOT, Settings.class));
    known.addAll(EVERYDAY);
    if (unknown(known).anyMatch(key -> SpringKeys.ROOTS.contains(key.split("\\.", -1)[0]))) {
      known.addAll(SpringKeys.all());
    }
    List<String> problems = unknown(known).map(key -> explain(key, known)).distinct().toList();
    if (!problems.isEmpty()) {
      throw new BadInputException(problems);
    }
  }

  private Stream<String> unknown(List<KnownKey> known) {
    return entries.entrySet().stream()
        .filter(
            entry -> {
              String key = KnownKey.relax(entry.getKey());
              boolean empty = entry.getValue().value() == null;
              return known.stream()
                  .noneMatch(
                      each ->
                          each.accepts(key) || (empty && KnownKey.isBelow(each.relaxed(), key)));
            })
        .map(Map.Entry::getKey);
  }

  /** What YAML took for a key may be a secret, so only the part that looks like a name is shown. */
  private String explain(String key, List<KnownKey> known) {
    String relaxed = KnownKey.relax(key);
    for (KnownKey each : known) {
      if (KnownKey.isBelow(relaxed, each.relaxed())) {
        return place(key, each.name())
            + " takes a plain value, not a list or a map. Put one that starts with [ or { in 'single quotes'.";
      }
      if (KnownKey.isBelow(each.relaxed(), relaxed)) {
        return place(key, key)
            + " must have keys under it, such as %s. Put each on a line of its own, with a space after its colon."
                .formatted(each.name().substring(each.name().lastIndexOf('.') + 1));
      }
    }
    String name = key.split("[^\\w.\\-]", 2)[0];
    String leaf = name.substring(name.lastIndexOf('.') + 1);
    List<String> names = known.stream().map(KnownKey::name).toList();
    return place(key, name)
        + " is not a setting. "
        + (names.contains(name)
            ? "Write it as `key: value`, with a space after the colon."
            : Nearest.of(name, names)
                .or(
                    () ->
                        names.stream()
                            .filter(each -> each.endsWith("." + name) || name.endsWith("." + each))
                            .findFirst())
                .or(() -> startingLike(name, names))
                .or(() -> names.stream().filter(each -> each.endsWith("." + leaf)).findFirst())
                .map("Did you mean %s?"::formatted)
                .orElse("docs/settings.md lists them all."));
  }

  /** Finds user for username, and host for hostname. */
  private static Optional<String> startingLike(String name, List<String> names) {
    return names.stream()
        .filter(each -> name.startsWith(each) || each.startsWith(name))
        .findFirst();
  }
}
