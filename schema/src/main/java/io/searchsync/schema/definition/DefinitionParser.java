package io.searchsync.schema.definition;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.SequenceNode;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Reads an index definition, and reports everything that is wrong with it at once. */
public final class DefinitionParser {
  public static final int MAX_BYTES = 256 * 1024;
  static final int MAX_DEPTH = 10;
  static final int MAX_JOINS = 100;
  static final int MAX_FIELDS = 2000;
  static final int MAX_NAME_LENGTH = 255;
  static final List<String> KEYS =
      List.of(
          "table",
          "id",
          "where",
          "renamed",
          "routing",
          "counter-delay",
          "settings",
          "mappings",
          "aliases",
          "fields",
          "checks");
  static final List<String> CHECK_KEYS = List.of("query", "min-hits");

  static final String NAME_RULE =
      "up to 100 lower-case letters, digits, '_', '-' and '.', starting with a letter or digit.";

  /** Valid as an alias, as part of a Kafka topic's name and in a URL. */
  private static final Pattern INDEX_NAME = Pattern.compile("[a-z0-9][a-z0-9_.-]{0,99}");

  private static final Pattern DURATION = Pattern.compile("(\\d{1,9}) ?(ms|s|m|h)");
  private static final Duration DEFAULT_COUNTER_DELAY = Duration.ofSeconds(5);
  private static final Duration MAX_COUNTER_DELAY = Duration.ofHours(1);

  private DefinitionParser() {}

  public static boolean isIndexName(String name) {
    return INDEX_NAME.matcher(name).matches();
  }

  /**
   * @param sourceLabel how problems name the file
   * @throws InvalidDefinitionException with every problem found
   */
  public static Definition parse(String indexName, String sourceLabel, String yaml) {
    YamlDocument document = new YamlDocument(sourceLabel);
    if (!isIndexName(indexName)) {
      document.problem(sourceLabel, "'" + indexName + "' cannot name an index. Use " + NAME_RULE);
    }
    Section root = new Section(document, document.compose(yaml), "A definition", KEYS);
    root.require("table", "goods");
    root.require("fields", "[id, title]");
    ObjectNode settings = root.object("settings");
    ObjectNode mappings = mappings(document, root);
    Definition definition =
        new Definition(
            indexName,
            yaml,
            root.source("table"),
            id(document, root),
            root.text("routing"),
            new FieldParser(document).ofRoot(root, mappings),
            counterDelay(document, root.text("counter-delay")),
            settings == null ? JsonNodeFactory.instance.objectNode() : settings,
            new Located<>(mappings, root.place("mappings")),
            Alias.parse(document, root.get("aliases"), indexName),
            checks(document, root.get("checks")),
            NamedJoins.UNDECIDED);
    document.throwIfInvalid();
    return definition;
  }

  private static @Nullable IdTemplate id(YamlDocument document, Section root) {
    if (root.get("id") instanceof MappingNode) {
      document.problem(
          root.place("id"),
          "YAML reads this `id` as a map. Put the template in quotes, as in `id: \"{code}\"`.");
      return null;
    }
    Located<String> text = root.text("id");
    return text == null ? null : IdTemplate.parse(document, text);
  }

  private static ObjectNode mappings(YamlDocument document, Section root) {
    ObjectNode mappings =
        Objects.requireNonNullElseGet(
            root.object("mappings"), JsonNodeFactory.instance::objectNode);
    Stream.concat(
            Stream.of("_source", "_meta", "_routing", "enabled").filter(mappings::has),
            Stream.of("properties", "runtime")
                .flatMap(key -> mappings.path(key).propertyNames().stream())
                .filter(name -> name.startsWith("_sync_")))
        .forEach(
            key ->
                document.problem(
                    root.place("mappings"),
                    "`mappings` cannot have '"
                        + key
                        + "', which searchsync sets itself. Remove it."));
    JsonNode properties = mappings.path("properties");
    if (mappings.has("properties")
        && !(properties.isObject() && properties.valueStream().allMatch(JsonNode::isObject))) {
      document.problem(
          root.place("mappings"),
          "`properties` must give each field a mapping, as in `properties: {all: {type: text}}`.");
    }
    return mappings;
  }

  private static Duration counterDelay(YamlDocument document, @Nullable Located<String> text) {
    if (text == null) {
      return DEFAULT_COUNTER_DELAY;
    }
    Matcher matcher = DURATION.matcher(text.value());
    if (matcher.matches()) {
      long amount = Long.parseLong(matcher.group(1));
      Duration delay =
          switch (matcher.group(2)) {
            case "ms" -> Duration.ofMillis(amount);
            case "s" -> Duration.ofSeconds(amount);
            case "m" -> Duration.ofMinutes(amount);
            default -> Duration.ofHours(amount);
          };
      if (delay.compareTo(MAX_COUNTER_DELAY) <= 0) {
        return delay;
      }
    }
    document.problem(
        text.place(),
        "`counter-delay` must be a time of at most 1h with its unit, such as 500ms, 5s or 2m, not '"
            + text.value()
            + "'.");
    return DEFAULT_COUNTER_DELAY;
  }

  private static List<Check> checks(YamlDocument document, @Nullable Node node) {
    List<Check> checks = new ArrayList<>();
    if (node instanceof SequenceNode list) {
      for (Node item : list.getValue()) {
        Section check = new Section(document, item, "A check", CHECK_KEYS);
        check.require("query", "{match: {title: phone}}");
        ObjectNode query = check.object("query");
        Long minHits = check.number("min-hits", 0);
        if (query != null && query.isEmpty()) {
          document.problem(
              check.place("query"), "`query` is empty. Write a query, such as {match_all: {}}.");
        }
        if (query != null) {
          checks.add(new Check(query, minHits == null ? 1 : minHits, check.place("query")));
        }
      }
    } else if (node != null && !YamlDocument.isNull(node)) {
      document.problem(node, "`checks` must be a list. Start each check with '- '.");
    }
    return List.copyOf(checks);
  }
}
