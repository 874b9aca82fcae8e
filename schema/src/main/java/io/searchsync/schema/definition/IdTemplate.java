package io.searchsync.schema.definition;

import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a document's id is made of its row's columns.
 *
 * @param texts what stands before each column, and after the last
 */
public record IdTemplate(List<String> columns, List<String> texts, String place) {
  private static final Pattern COLUMN = Pattern.compile("\\{([^{}]+)}");

  /** Null with a problem noted. */
  static @Nullable IdTemplate parse(YamlDocument yaml, Located<String> id) {
    String text = id.value();
    if (!text.contains("{") && !text.contains("}")) {
      return new IdTemplate(List.of(text), List.of("", ""), id.place());
    }
    List<String> columns =
        COLUMN.matcher(text).results().map(found -> found.group(1).strip()).toList();
    List<String> texts = List.of(COLUMN.split(text, -1));
    if (texts.stream().anyMatch(between -> between.contains("{") || between.contains("}"))) {
      yaml.problem(
          id.place(),
          "`id` has a brace that encloses no column. Write a column, or a template such as \"{tenant_id}_{code}\".");
      return null;
    }
    if (columns.stream().map(column -> column.toLowerCase(Locale.ROOT)).distinct().count()
        < columns.size()) {
      yaml.problem(id.place(), "`id` names a column twice. Remove one.");
      return null;
    }
    return new IdTemplate(columns, texts, id.place());
  }

  String canonical(UnaryOperator<String> spelling) {
    var text = new StringBuilder(texts.get(0));
    for (int i = 0; i < columns.size(); i++) {
      text.append('{').append(spelling.apply(columns.get(i))).append('}').append(texts.get(i + 1));
    }
    return text.toString();
  }
}
