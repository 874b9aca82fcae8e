package io.searchsync.write;

import io.searchsync.control.DeadLetters;
import io.searchsync.schema.key.DocumentId;
import io.searchsync.search.BulkReply;
import io.searchsync.search.SearchException;
import io.searchsync.search.WriteFault;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What has become of one batch's operations. It stays true as far as it goes if a later request
 * fails.
 */
final class Receipts {
  private static final Pattern STORED_VERSION = Pattern.compile("current version \\[(\\d{1,19})]");

  private static final Pattern FIELD =
      Pattern.compile(
          "(?:field(?: name)? ?=?|dynamic introduction of|mapping for) ?[\\[\"]([^\\]\"]+)");

  int written;

  /** Those of the written that found no document there. */
  final List<Operation> created = new ArrayList<>();

  /** Not taken, through no fault of their own. */
  final List<Operation> turnedAway = new ArrayList<>();

  @Nullable SearchException whyTurnedAway;

  final List<DeadLetters.Refused> refused = new ArrayList<>();

  /**
   * @param issued whether any snapshot can have had a version
   */
  void judge(Operation operation, BulkReply.Item item, LongPredicate issued) {
    int status = item.status();
    if (item.error().isMissingNode() && (status == 200 || status == 201 || status == 404)) {
      written++;
      if (status == 201) {
        created.add(operation);
      }
      return;
    }
    var fault = WriteFault.of(item);
    String reason = fault.reason();
    if (status == 409) {
      // A newer snapshot got there first, unless no snapshot can have had that version.
      Matcher stored = STORED_VERSION.matcher(reason);
      if (stored.find() && !issued.test(Long.parseLong(stored.group(1)))) {
        refuse(
            operation,
            "version_ahead",
            null,
            reason
                + ". Something else wrote this document with a version ahead of the clock. Reindex to replace it.");
      }
    } else if (fault.isOfTheDocument()) {
      Matcher field = FIELD.matcher(reason);
      refuse(operation, fault.type(), field.find() ? field.group(1) : null, reason);
    } else {
      turnedAway.add(operation);
      whyTurnedAway = fault.asOutage(operation.id().text());
    }
  }

  void tooLarge(Operation alone) {
    refuse(
        alone,
        "request_too_large",
        null,
        "The cluster answered 413 to this document alone, of about %d bytes. Raise http.max_content_length, or a proxy's limit."
            .formatted(alone.approximateBytes()));
  }

  /** The documents that are not in the index as they were sent. */
  Set<DocumentId> failed() {
    return Stream.concat(
            turnedAway.stream().map(Operation::id), refused.stream().map(DeadLetters.Refused::id))
        .collect(Collectors.toSet());
  }

  private void refuse(Operation operation, String kind, @Nullable String field, String cause) {
    refused.add(new DeadLetters.Refused(operation.id(), kind, field, cause));
  }
}
