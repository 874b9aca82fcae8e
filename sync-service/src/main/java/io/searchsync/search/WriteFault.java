package io.searchsync.search;

import io.searchsync.base.Json;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Why the cluster did not take one document. The status alone does not say whose fault that is: a
 * pipeline that rejects the document answers 500, and a pipeline that is missing 400.
 */
public record WriteFault(int status, String type, String reason) {
  private static final Pattern NO_PIPELINE =
      Pattern.compile("pipeline with id \\[(.*?)] does not exist|non-existent pipeline \\[(.*?)]");

  /** With status 400, and yet about the index. */
  private static final Set<String> OUTAGES =
      Set.of("index_closed_exception", "validation_exception");

  /** With status 500: what an ingest processor throws at a document that it cannot handle. */
  private static final Set<String> PROCESSOR_FAILURES =
      Set.of(
          "fail_processor_exception",
          "script_exception",
          "class_cast_exception",
          "null_pointer_exception",
          "arithmetic_exception",
          "date_time_exception",
          "date_time_parse_exception",
          "index_out_of_bounds_exception",
          "array_index_out_of_bounds_exception",
          "string_index_out_of_bounds_exception");

  public static WriteFault of(BulkReply.Item item) {
    return new WriteFault(
        item.status(),
        item.error().path("type").asString(""),
        SearchException.reason(item.error()));
  }

  /** The ingest pipeline that the cluster's words say does not exist. */
  public static Optional<String> missingPipeline(String words) {
    return NO_PIPELINE
        .matcher(words)
        .results()
        .findFirst()
        .map(found -> Objects.requireNonNullElse(found.group(1), found.group(2)));
  }

  /** Whether the document should become a dead letter, and not wait for the cluster. */
  public boolean isOfTheDocument() {
    if (lostWriteAlias() || missingPipeline(reason).isPresent()) {
      return false;
    }
    return status == 400
        ? !OUTAGES.contains(type)
        : status == 500 && PROCESSOR_FAILURES.contains(type);
  }

  /** For a fault that is not the document's: what the index is stalled by. */
  public SearchException asOutage(String id) {
    if (lostWriteAlias()) {
      return outage(
          404,
          "index_not_found_exception",
          "the index was deleted, or has lost the alias that it is written through");
    }
    String cure =
        missingPipeline(reason)
            .map(
                name ->
                    ". Create it with PUT /_ingest/pipeline/"
                        + name
                        + ", or take it out of the index's settings")
            .orElse("");
    // A fault of an unknown kind may be the document's after all.
    return outage(status, type, reason + (status == 500 ? " (at document " + id + ")" : "") + cure);
  }

  /**
   * The cluster would not create an index, or a data stream, named as {@link
   * PhysicalIndex#writeAlias}.
   */
  private boolean lostWriteAlias() {
    return type.equals("invalid_index_name_exception")
        || (reason.startsWith("data_stream [") && reason.endsWith("] must be lowercase"));
  }

  private static SearchException outage(int status, String type, String reason) {
    return new SearchException(status, Json.object().put("type", type).put("reason", reason));
  }
}
