package io.searchsync.repair;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Why one document is, or is not, right in search.
 *
 * @param mysql the document that its row gives now
 * @param index the document that the index holds, with its {@code routing} and {@code version}
 */
public record Explanation(
    String id,
    Verdict verdict,
    String reason,
    @Nullable JsonNode mysql,
    @Nullable JsonNode index,
    @Nullable String routing,
    @Nullable Long version,
    List<Difference> differences) {

  /** The first three mean that the index is right. */
  public enum Verdict {
    EQUAL,
    FILTERED_OUT,
    ABSENT,
    IN_FLIGHT,
    DEAD_LETTERED,
    DRIFTED;

    @JsonValue
    public String text() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }
}
