package io.searchsync.config;

import io.searchsync.schema.PastedText;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * Flattens the config file to dotted keys. Values stay the text that was typed: YAML's own types
 * would turn the password 0123 into 83. No message quotes a value, since any may be a secret.
 */
final class ConfigYaml {
  static final int MAX_BYTES = 256 * 1024;
  private static final int MAX_KEYS = 2000;
  private static final int MAX_DEPTH = 20;
  private static final Pattern HASH_VALUE = Pattern.compile("\\s+#\\S.*");

  /**
   * @param value null for a key with nothing after it
   */
  record Entry(@Nullable String value, int line) {}

  private final Path path;
  private final List<String> lines;
  private final Map<String, Entry> entries = new LinkedHashMap<>();

  private ConfigYaml(Path path, String text) {
    this.path = path;
    lines = text.lines().toList();
  }

  static Map<String, Entry> parse(Path path, String text) {
    PastedText.find(path.toString(), text)
        .ifPresent(
            pasted -> {
              throw new BadInputException(pasted.toString());
            });
    var file = new ConfigYaml(path, text);
    try {
      for (Node document : new Yaml(new LoaderOptions()).composeAll(new StringReader(text))) {
        if (document instanceof MappingNode) {
          file.flatten("", document, line(document), 0);
        } else if (!document.getTag().equals(Tag.NULL)) {
          throw file.refuse(
              line(document),
              "expected lines of `key: value` that start with `searchsync:`. Put a space after each colon.");
        }
      }
    } catch (MarkedYAMLException e) {
      throw file.syntaxError(e);
    } catch (YAMLException e) {
      throw new BadInputException(
          "%s: this is not plain YAML text: it holds control characters, or nests too deeply. Save it as UTF-8."
              .formatted(path));
    }
    return file.entries;
  }

  private BadInputException syntaxError(MarkedYAMLException failure) {
    // An open quote or a missing colon is noticed only further on.
    boolean noticedLater =
        String.valueOf(failure.getContext()).matches("while scanning a (quoted scalar|simple key)");
    int line = (noticedLater ? failure.getContextMark() : failure.getProblemMark()).getLine() + 1;
    return refuse(
        line,
        failure.getProblem().contains("(TAB)")
            ? "YAML does not allow a tab here. Use spaces."
            : "this is not valid YAML. Check the indentation, put a space after each colon, and put 'single quotes' around a value that holds punctuation.");
  }

  private void flatten(String key, Node node, int line, int depth) {
    if (depth > MAX_DEPTH || entries.size() >= MAX_KEYS) {
      throw refuse(
          line,
          "the file has over %d keys or %d levels. Shorten it.".formatted(MAX_KEYS, MAX_DEPTH));
    }
    if (node instanceof MappingNode map && !map.getValue().isEmpty()) {
      for (NodeTuple entry : map.getValue()) {
        if (!(entry.getKeyNode() instanceof ScalarNode name)) {
          throw refuse(line, "YAML reads braces as a map. Put the value in 'single quotes'.");
        }
        flatten(child(key, name.getValue()), entry.getValueNode(), line(name), depth + 1);
      }
    } else if (node instanceof SequenceNode list && !list.getValue().isEmpty()) {
      for (int i = 0; i < list.getValue().size(); i++) {
        Node item = list.getValue().get(i);
        flatten(key + "[" + i + "]", item, line(item), depth + 1);
      }
    } else {
      String value = node instanceof ScalarNode scalar ? text(scalar, line) : null;
      Entry first = entries.put(key, new Entry(value, line));
      if (first != null) {
        throw refuse(line, "this key is set on line %d already. Keep one.".formatted(first.line()));
      }
    }
  }

  private static String child(String parent, String name) {
    return parent.isEmpty() || name.startsWith("[") ? parent + name : parent + "." + name;
  }

  private @Nullable String text(ScalarNode scalar, int line) {
    boolean empty = scalar.getTag().equals(Tag.NULL);
    if (!scalar.getTag().startsWith(Tag.PREFIX)
        || (empty && (scalar.getAnchor() != null || followedByHash(scalar)))) {
      throw refuse(
          line,
          "YAML does not read a value that starts with !, & or # as text. Put it in 'single quotes'.");
    }
    return empty ? null : scalar.getValue();
  }

  private boolean followedByHash(ScalarNode scalar) {
    int line = scalar.getEndMark().getLine();
    return line < lines.size()
        && HASH_VALUE
            .matcher(
                lines
                    .get(line)
                    .substring(Math.min(scalar.getEndMark().getColumn(), lines.get(line).length())))
            .matches();
  }

  private static int line(Node node) {
    return node.getStartMark().getLine() + 1;
  }

  private BadInputException refuse(int line, String message) {
    return new BadInputException("%s:%d: %s".formatted(path, line, message));
  }
}
