package io.searchsync.search;

import io.searchsync.runtime.Failures;
import tools.jackson.databind.JsonNode;

/** A request to the search cluster that did not succeed. */
public final class SearchException extends Failures.Explained {
  private final int status;
  private final String type;

  SearchException(String message, Throwable cause) {
    super("Elasticsearch: " + message, cause);
    status = 0;
    type = "";
  }

  public SearchException(int status, JsonNode error) {
    super(
        "Elasticsearch: HTTP "
            + status
            + (error.isObject()
                ? " " + error.path("type").asString("") + ": " + reason(error)
                : ""));
    this.status = status;
    this.type = error.path("type").asString("");
  }

  /** The HTTP status, or 0 if no answer came. */
  public int status() {
    return status;
  }

  public String type() {
    return type;
  }

  /** The server's words, with those of the underlying cause. */
  public static String reason(JsonNode error) {
    String reason = error.path("reason").asString("");
    JsonNode cause =
        error.has("caused_by")
            ? error.path("caused_by")
            : error.path("failed_shards").path(0).path("reason");
    String deeper = cause.isObject() ? reason(cause) : "";
    return reason.contains(deeper) ? reason : reason + ": " + deeper;
  }
}
