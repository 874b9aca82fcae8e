package io.searchsync.index;

import static java.util.Objects.requireNonNull;

import io.searchsync.base.Failures;
import io.searchsync.config.BadInputException;
import io.searchsync.schema.definition.Definition;
import io.searchsync.schema.definition.FieldSpec;
import io.searchsync.search.SearchException;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Leads from the cluster's refusal of settings or mappings back to the definition. */
final class Refusals {
  private Refusals() {}

  /** Gives {@code failure} itself if it is an outage, which no change to the definition mends. */
  static RuntimeException explain(SearchException failure, Definition definition) {
    String words = Failures.describe(failure);
    String file = definition.file();
    if (failure.lacksIndexPrivilege()) {
      return new BadInputException(
          "%s: the account may not set up index %s. %s. Give it the privileges manage, read and write on %s and %s-*."
              .formatted(file, definition.name(), words, definition.name(), definition.name()));
    }
    if (failure.status() != 400) {
      return failure;
    }
    String place =
        mapped(definition.fields())
            .filter(field -> words.contains("[" + field.name() + "]"))
            .findFirst()
            .or(
                () ->
                    mapped(definition.fields())
                        .filter(field -> quotes(words, requireNonNull(field.mapping())))
                        .findFirst())
            .map(FieldSpec::place)
            .orElse(file);
    return new BadInputException(
        "%s: the cluster refuses index %s. %s. Mend the definition's settings or mappings."
            .formatted(place, definition.name(), words));
  }

  private static Stream<FieldSpec> mapped(List<FieldSpec> fields) {
    return FieldSpec.atAnyDepth(fields).filter(field -> field.mapping() != null);
  }

  /** An unknown analyzer, for one, is reported without its field. */
  private static boolean quotes(String words, JsonNode mapping) {
    return mapping.isString()
        ? words.contains("[" + mapping.asString() + "]")
        : mapping.valueStream().anyMatch(part -> quotes(words, part));
  }
}
