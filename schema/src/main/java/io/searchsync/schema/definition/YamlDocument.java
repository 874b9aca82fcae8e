package io.searchsync.schema.definition;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.searchsync.schema.InvalidDefinitionException;
import io.searchsync.schema.PastedText;
import io.searchsync.schema.Problem;
import java.io.StringReader;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * A YAML file as nodes with line numbers, and the problems found in it. Scalars stay text until a
 * reader asks for a type, so a column called {@code on}, {@code no} or {@code null} is just a name.
 */
final class YamlDocument {
  private static final int MAX_NESTING = 50;
  private static final int MAX_PROBLEMS = 100;
  private static final Pattern INTEGER = Pattern.compile("-?(0|[1-9]\\d{0,30})");
  private static final Pattern FRACTION =
      Pattern.compile("-?\\d{1,30}(\\.\\d{1,30}([eE][-+]?\\d{1,2})?|[eE][-+]?\\d{1,2})");

  private final String label;
  private final Set<Problem> problems = new LinkedHashSet<>();
  private long expandedSize;

  YamlDocument(String label) {
    this.label = label;
  }

  Node compose(String text) {
    if (text.length() > DefinitionParser.MAX_BYTES
        || text.getBytes(UTF_8).length > DefinitionParser.MAX_BYTES) {
      throw fatal(
          label,
          "The definition is larger than "
              + DefinitionParser.MAX_BYTES
              + " bytes. Move long word lists to files on the cluster.");
    }
    if (text.indexOf('\0') >= 0) {
      throw fatal(label, "The file holds NUL characters, as UTF-16 does. Save it as UTF-8.");
    }
    PastedText.find(label, text)
        .ifPresent(
            pasted -> {
              throw fatal(pasted.place(), pasted.message());
            });
    LoaderOptions options = new LoaderOptions();
    options.setNestingDepthLimit(MAX_NESTING);
    options.setMaxAliasesForCollections(Integer.MAX_VALUE);
    Node root;
    try {
      root = new Yaml(options).compose(new StringReader(text));
    } catch (MarkedYAMLException e) {
      String context = e.getContext() == null ? "" : e.getContext().strip() + ", ";
      throw fatal(
          place(e.getProblemMark()),
          "This is not valid YAML: "
              + context
              + e.getProblem()
              + ". Indent with spaces, and put \"quotes\" around a value that holds ': ' or starts with a symbol.");
    } catch (YAMLException e) {
      throw fatal(label, "This YAML cannot be read: " + e.getMessage() + ".");
    }
    if (root == null) {
      throw fatal(label + ":1", "The definition is empty. It needs `table` and `fields`.");
    }
    measure(root, 0);
    return root;
  }

  /** Walks the tree as its aliases expand it, so that later walks are bounded. */
  private void measure(Node node, int depth) {
    expandedSize += 1 + (node instanceof ScalarNode scalar ? scalar.getValue().length() : 0);
    if (depth > MAX_NESTING || expandedSize > 2L * DefinitionParser.MAX_BYTES) {
      throw fatal(
          place(node),
          "Aliases expand the definition past "
              + 2 * DefinitionParser.MAX_BYTES
              + " bytes or "
              + MAX_NESTING
              + " levels. Use fewer of them.");
    }
    if (!node.getTag().getValue().startsWith("tag:yaml.org,2002:")) {
      problem(
          node,
          "YAML reads '" + node.getTag().getValue() + "' as a tag. Put the value in \"quotes\".");
    }
    if (node instanceof SequenceNode list) {
      list.getValue().forEach(item -> measure(item, depth + 1));
    } else if (node instanceof MappingNode map) {
      for (NodeTuple entry : map.getValue()) {
        measure(entry.getKeyNode(), depth + 1);
        measure(entry.getValueNode(), depth + 1);
      }
    }
  }

  /** A map's entries, sorted by key. */
  Map<String, NodeTuple> entries(Node node, String what) {
    Map<String, NodeTuple> entries = new TreeMap<>();
    if (node instanceof MappingNode map) {
      map.getValue().forEach(entry -> add(entries, entry));
    } else if (!isNull(node)) {
      problem(node, what + " must be a map of `key: value` pairs.");
    }
    return entries;
  }

  void add(Map<String, NodeTuple> entries, NodeTuple entry) {
    String key = text(entry.getKeyNode(), "A key");
    if ("<<".equals(key)) {
      problem(
          entry.getKeyNode(),
          "YAML merge keys (<<) are not supported. Write the keys out, or alias the whole value.");
      return;
    }
    NodeTuple first = key == null ? null : entries.putIfAbsent(key, entry);
    if (first != null) {
      problem(
          entry.getKeyNode(),
          "'"
              + key
              + "' is given twice; the first is at "
              + place(first.getKeyNode())
              + ". Remove one.");
    }
  }

  @Nullable String text(Node node, String what) {
    if (node instanceof ScalarNode scalar && !scalar.getValue().isBlank()) {
      return scalar.getValue();
    }
    problem(
        node,
        what
            + (node instanceof ScalarNode
                ? " is empty."
                : " must be a single value, not a list or a map."));
    return null;
  }

  /** The node as JSON, with YAML 1.2's types and sorted keys. */
  JsonNode json(Node node) {
    JsonNodeFactory json = JsonNodeFactory.instance;
    if (node instanceof SequenceNode list) {
      ArrayNode array = json.arrayNode();
      list.getValue().forEach(item -> array.add(json(item)));
      return array;
    }
    if (!(node instanceof ScalarNode scalar)) {
      return object(node, "This");
    }
    String text = scalar.getValue();
    if (!scalar.isPlain()) {
      return json.stringNode(text);
    }
    if (isNull(node)) {
      return json.nullNode();
    }
    if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
      return json.booleanNode(Boolean.parseBoolean(text));
    }
    if (INTEGER.matcher(text).matches()) {
      BigInteger number = new BigInteger(text);
      return number.bitLength() < Integer.SIZE
          ? json.numberNode(number.intValue())
          : json.numberNode(number);
    }
    return FRACTION.matcher(text).matches()
        ? json.numberNode(Double.parseDouble(text))
        : json.stringNode(text);
  }

  ObjectNode object(Node node, String what) {
    ObjectNode object = JsonNodeFactory.instance.objectNode();
    entries(node, what).forEach((key, entry) -> object.set(key, json(entry.getValueNode())));
    return object;
  }

  static boolean isNull(Node node) {
    return node instanceof ScalarNode scalar
        && scalar.isPlain()
        && Set.of("", "~", "null", "Null", "NULL").contains(scalar.getValue());
  }

  String place(Node node) {
    return place(node.getStartMark());
  }

  private String place(@Nullable Mark mark) {
    return mark == null ? label : label + ":" + (mark.getLine() + 1);
  }

  void problem(Node node, String message) {
    problem(place(node), message);
  }

  void problem(String place, String message) {
    problems.add(new Problem(place, message));
    if (problems.size() >= MAX_PROBLEMS) {
      throw fatal(label, "Stopped after " + MAX_PROBLEMS + " problems.");
    }
  }

  void throwIfInvalid() {
    if (!problems.isEmpty()) {
      throw invalid();
    }
  }

  private InvalidDefinitionException fatal(String place, String message) {
    problems.add(new Problem(place, message));
    return invalid();
  }

  /** The problems in line order. Places differ only in their line, so the shorter comes first. */
  private InvalidDefinitionException invalid() {
    return new InvalidDefinitionException(
        problems.stream()
            .sorted(
                Comparator.comparingInt((Problem p) -> p.place().length())
                    .thenComparing(Problem::place))
            .toList());
  }
}
