package io.searchsync.search;

import io.searchsync.base.Failures;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** A request to the search cluster that did not succeed. */
public final class SearchException extends Failures.Explained {
  /** Actions on indices that OpenSearch's security plugin grants only for the whole cluster. */
  private static final Pattern CLUSTER_PERMISSION =
      Pattern.compile("no permissions for \\[indices:data/(write/bulk|read/scroll(/clear)?)]");

  private static final String CLUSTER_CURE =
      ". Add indices:data/write/bulk and indices:data/read/scroll* to the cluster_permissions of the account's role";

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
                ? " " + error.path("type").asString("") + ": " + withCure(reason(error))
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

  public boolean lacksIndexPrivilege() {
    return status == 403 && type.equals("security_exception") && !says(CLUSTER_CURE);
  }

  /** Whether an index was not created since a template makes data streams of such names. */
  public boolean isNameOfDataStreams() {
    return status == 400 && says("that creates data streams only");
  }

  private boolean says(String words) {
    return String.valueOf(getMessage()).contains(words);
  }

  private static String withCure(String reason) {
    return CLUSTER_PERMISSION.matcher(reason).find() ? reason + CLUSTER_CURE : reason;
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
