package io.searchsync.schema.definition;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * What an index should hold, checked as far as is possible without the tables.
 *
 * @param yaml the text as written
 * @param fields sorted by name at every level, so that reordering a file changes no document
 */
public record Definition(
    String name,
    String yaml,
    Source source,
    @Nullable Located<String> routing,
    List<FieldSpec> fields,
    Duration counterDelay,
    ObjectNode settings,
    List<Check> checks) {
  @Override
  public ObjectNode settings() {
    return settings.deepCopy();
  }

  /** How problems name the definition as a whole. */
  public String file() {
    return source.place().replaceFirst(":\\d+$", "");
  }

  /** Text that is equal for two definitions that differ only in comments, format and key order. */
  public String meaning() {
    return toJson().toString();
  }

  /** Like {@link #meaning}, for only what decides documents, watches and mappings. */
  public String shape() {
    return CanonicalForm.shape(this).toString();
  }

  public ObjectNode toJson() {
    return CanonicalForm.whole(this);
  }
}
