package io.searchsync.search;

import io.searchsync.base.Json;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The token filters and analyzers of an index that only searches use, so that no document depends
 * on them: synonyms that are {@code updateable}, and analyzers with such a filter. The cluster
 * refuses to index with those.
 *
 * @param settings under flat keys
 */
public record SearchAnalysis(JsonNode settings) {
  /** An index uses a default analyzer for as long as it has one, and none can be taken away. */
  private static final Pattern COMPONENT =
      Pattern.compile("(index\\.analysis\\.(?:filter|analyzer)\\.(?!default)[^.]+\\.).+");

  public boolean owns(String key) {
    String component = component(key);
    JsonNode filters = settings.path(component + "filter");
    return !component.isEmpty()
        && Stream.concat(
                Stream.of(component),
                texts(filters).stream().map(name -> "index.analysis.filter." + name + "."))
            .anyMatch(
                filter ->
                    settings.path(filter + "updateable").asBoolean(false)
                        && settings.path(filter + "type").asString("").matches("synonym(_graph)?"));
  }

  /** Whether these settings have the filter or analyzer that a key belongs to. */
  public boolean declares(String key) {
    String component = component(key);
    return !component.isEmpty()
        && settings.propertyNames().stream().anyMatch(other -> other.startsWith(component));
  }

  /**
   * What an index with those settings must be sent. One that was removed stays, as a removed field
   * may name it.
   */
  public ObjectNode lackingIn(JsonNode present) {
    ObjectNode lacking = Json.object();
    Stream.concat(settings.propertyNames().stream(), present.propertyNames().stream())
        .filter(
            key ->
                declares(key)
                    && owns(key)
                    && !texts(settings.path(key)).equals(texts(present.path(key))))
        .forEach(key -> lacking.set(key, settings.get(key)));
    return lacking;
  }

  private static String component(String key) {
    Matcher component = COMPONENT.matcher(key);
    return component.matches() ? component.group(1) : "";
  }

  /** The cluster keeps settings as text. */
  private static List<String> texts(JsonNode value) {
    return (value.isArray() ? value.valueStream() : Stream.of(value).filter(JsonNode::isValueNode))
        .map(item -> item.asString(""))
        .toList();
  }
}
