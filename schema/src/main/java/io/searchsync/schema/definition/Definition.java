package io.searchsync.schema.definition;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * What an index should hold, checked as far as is possible without the tables.
 *
 * @param yaml the text as written
 * @param id null for the table's key
 * @param fields sorted by name at every level, so that reordering a file changes no document
 * @param namedJoins is not in the text, and is stored beside it
 */
public record Definition(
    String name,
    String yaml,
    Source source,
    @Nullable IdTemplate id,
    @Nullable Located<String> routing,
    List<FieldSpec> fields,
    Duration counterDelay,
    ObjectNode settings,
    Located<ObjectNode> mappings,
    List<Alias> aliases,
    List<Check> checks,
    NamedJoins namedJoins) {

  @Override
  public ObjectNode settings() {
    return settings.deepCopy();
  }

  public Definition with(NamedJoins decided) {
    return new Definition(
        name,
        yaml,
        source,
        id,
        routing,
        fields,
        counterDelay,
        settings,
        mappings,
        aliases,
        checks,
        decided);
  }

  /** Equal for two that were read from the same text, and bind alike. */
  public List<Object> origin() {
    return List.of(yaml, namedJoins);
  }

  /** How problems name the definition as a whole. */
  public String file() {
    return source.place().replaceFirst(":\\d+$", "");
  }

  /** Every table that it names, once for each use. */
  public Stream<Source> sources() {
    return Stream.concat(
        Stream.of(source),
        FieldSpec.atAnyDepth(fields)
            .flatMap(
                field ->
                    field instanceof FieldSpec.Joined joined
                        ? joined.sources().stream()
                        : Stream.empty()));
  }

  /** Text that is equal for two definitions that differ only in comments, format and key order. */
  public String meaning() {
    return toJson().toString();
  }

  /** Like {@link #meaning}, for only what decides documents and mappings. */
  public String shape() {
    return CanonicalForm.shape(this).toString();
  }

  /** Whether a row's document has the same id under both. */
  public boolean hasSameIds(Definition other) {
    return source.namesSameTable(other.source)
        && Objects.equals(toJson().get("id"), other.toJson().get("id"));
  }

  /**
   * Whether the two have the same shape but for the names of columns.
   *
   * @param gone says whether a table no longer has a column that this one names
   */
  public boolean differsOnlyInNames(Definition later, BiPredicate<Source, String> gone) {
    var before = new ArrayList<Map.Entry<Source, String>>();
    var after = new ArrayList<String>();
    return CanonicalForm.outline(this, (table, column) -> before.add(Map.entry(table, column)))
            .equals(CanonicalForm.outline(later, (table, column) -> after.add(column)))
        && before.size() == after.size()
        && IntStream.range(0, before.size())
            .allMatch(
                i ->
                    before.get(i).getValue().equalsIgnoreCase(after.get(i))
                        || gone.test(before.get(i).getKey(), before.get(i).getValue()));
  }

  public ObjectNode toJson() {
    return CanonicalForm.whole(this);
  }
}
