package io.searchsync.trial;

import io.searchsync.base.Json;
import io.searchsync.schema.Nearest;
import io.searchsync.schema.definition.Definition;
import io.searchsync.schema.document.DocumentModel;
import io.searchsync.search.PhysicalIndices;
import io.searchsync.search.ScratchIndex;
import io.searchsync.search.SearchCluster;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Finds which of a definition's settings and mappings the cluster refuses, by trying each alone.
 * The cluster stops at the first fault, and often does not name the field.
 */
final class MappingFaults {
  private static final List<String> BUILT_IN_ANALYZERS =
      List.of(
          "standard",
          "simple",
          "whitespace",
          "stop",
          "keyword",
          "pattern",
          "fingerprint",
          "english",
          "french",
          "german",
          "spanish",
          "cjk");
  private static final Pattern OWN_ANALYZER =
      Pattern.compile("index\\.analysis\\.(?:analyzer|normalizer)\\.([^.]+)\\..*");

  private final SearchCluster cluster;
  private final Definition definition;

  MappingFaults(SearchCluster cluster, Definition definition) {
    this.cluster = cluster;
    this.definition = definition;
  }

  /** Never empty: parts that are each right can be wrong together. */
  List<String> behind(ScratchIndex.Refused whole, DocumentModel model) {
    List<String> parts = partByPart(model);
    return !parts.isEmpty()
        ? parts
        : List.of(
            "%s: the cluster refuses the index: %s. Mend its settings or mappings."
                .formatted(
                    definition.mappings().value().isEmpty()
                        ? definition.file()
                        : definition.mappings().place(),
                    whole.getMessage()));
  }

  List<String> asWritten() {
    return partByPart(null);
  }

  private List<String> partByPart(@Nullable DocumentModel model) {
    ObjectNode all = PhysicalIndices.settings(definition);
    var problems = new ArrayList<String>();
    ObjectNode settings =
        only(
            all,
            key ->
                !key.startsWith("index.sort.")
                    && !key.equals("index.routing_partition_size")); // These need mappings.
    Optional<String> ofSettings = refusal(settings, Json.object());
    if (ofSettings.isPresent()) {
      problems.add(
          "%s: the cluster refuses the settings: %s. Mend `settings`."
              .formatted(definition.file(), ofSettings.get()));
      settings =
          only(
              all, key -> key.startsWith("index.analysis.") || key.startsWith("index.similarity."));
      if (refusal(settings, Json.object()).isPresent()) {
        return problems;
      }
    }
    for (MappedField field : MappedField.all(definition, model)) {
      if (field.spec().mapping() != null && field.mapping().has("type")) {
        ObjectNode mapping = ((ObjectNode) field.mapping()).deepCopy();
        if (!field.spec().fields().isEmpty()) {
          mapping.remove("properties");
        }
        refusal(settings, Json.of(Map.of("properties", Map.of(field.spec().name(), mapping))))
            .ifPresent(
                words ->
                    problems.add(
                        "%s: the cluster refuses the mapping of %s: %s.%s"
                            .formatted(
                                field.spec().place(),
                                field.path(),
                                words,
                                cure(words, mapping, all))));
      }
    }
    return problems;
  }

  private static String cure(String words, JsonNode mapping, ObjectNode settings) {
    List<String> known =
        Stream.concat(
                BUILT_IN_ANALYZERS.stream(),
                settings.propertyNames().stream()
                    .map(OWN_ANALYZER::matcher)
                    .filter(Matcher::matches)
                    .map(own -> own.group(1)))
            .toList();
    return Stream.of("analyzer", "search_analyzer", "normalizer")
        .flatMap(key -> mapping.findValuesAsString(key).stream())
        .filter(name -> !known.contains(name) && words.contains("[" + name + "]"))
        .findFirst()
        .map(
            name ->
                Nearest.hint(name, known)
                    + " Define it under `settings`, or install the plugin that has it on every node.")
        .orElse(" Mend its `mapping`.");
  }

  private Optional<String> refusal(ObjectNode settings, ObjectNode mappings) {
    try {
      return ScratchIndex.with(
          cluster, definition.name(), settings, mappings, created -> Optional.empty());
    } catch (ScratchIndex.Refused e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }

  private static ObjectNode only(ObjectNode settings, Predicate<String> wanted) {
    return settings.deepCopy().retain(settings.propertyNames().stream().filter(wanted).toList());
  }
}
