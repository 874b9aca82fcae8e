package io.searchsync.check;

import io.searchsync.config.BadInputException;
import io.searchsync.config.ConfigFile;
import io.searchsync.config.ElasticsearchSettings;
import io.searchsync.runtime.Failures;
import io.searchsync.runtime.Json;
import io.searchsync.schema.Nearest;
import io.searchsync.schema.definition.Definition;
import io.searchsync.schema.definition.FieldSpec;
import io.searchsync.schema.document.DocumentModel;
import io.searchsync.search.PhysicalIndices;
import io.searchsync.search.SearchCluster;
import io.searchsync.search.SearchException;
import io.searchsync.trial.MappedField;
import java.io.IOException;
import java.io.UncheckedIOException;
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

/** Asks the search cluster what it would make of a definition. Creates nothing there. */
final class ClusterCheck implements AutoCloseable {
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
  private static final Pattern TEMPLATE_WORDS =
      Pattern.compile(
          "^.*?HTTP 400 \\w+: |(composable|index) template \\[.*?is invalid: |invalid composite mappings for \\[.*?]: |Failed to parse mapping: ");

  private final ConfigFile config;
  private final SearchCluster cluster;

  ClusterCheck(ConfigFile config) {
    this.config = config;
    cluster = new SearchCluster(config);
    try {
      cluster.checkAccess();
    } catch (RuntimeException e) {
      close();
      throw e instanceof SearchException
          ? new BadInputException(
              "%s: %s. Check the address, http or https, and that the cluster runs."
                  .formatted(config.place("elasticsearch.url"), e.getMessage()))
          : e;
    }
  }

  /** Whether the index's name is free or ours, and may be used by this account. */
  List<String> nameProblems(Definition definition) {
    String name = definition.name();
    String place = definition.source().place();
    String noPrivilege =
        "%s: the Elasticsearch account needs the index privileges manage, read and write on %s and %s-*."
            .formatted(place, name, name);
    try {
      if (lacksPrivileges(name)) {
        return List.of(noPrivilege);
      }
      boolean foreign =
          cluster.find("GET", "/" + name + "/_mapping", SearchCluster.QUICK).stream()
              .flatMap(JsonNode::valueStream)
              .anyMatch(index -> !index.path("mappings").path("_meta").has("searchsync"));
      return foreign && !config.settings().reindex().takeOver().contains(name)
          ? List.of(
              "%s: the cluster has an index or alias named %s that searchsync did not create. Rename the file, or take the name over with reindex.take-over or searchsync apply --take-over."
                  .formatted(place, name))
          : List.of();
    } catch (SearchException e) {
      if (e.status() == 403) {
        return List.of(noPrivilege);
      }
      throw e;
    }
  }

  private boolean lacksPrivileges(String name) {
    ElasticsearchSettings settings = config.settings().elasticsearch();
    if (settings.user() == null && settings.apiKey() == null) {
      return false;
    }
    JsonNode question =
        Json.of(
            Map.of(
                "index",
                List.of(
                    Map.of(
                        "names",
                        List.of(name, name + "-*"),
                        "privileges",
                        List.of("manage", "read", "write")))));
    try {
      return !cluster
          .call("POST", "/_security/user/_has_privileges", question)
          .path("has_all_requested")
          .asBoolean(true);
    } catch (SearchException notElasticsearchSecurity) {
      return false; // OpenSearch has no such call, nor has a cluster behind a proxy's login.
    }
  }

  /**
   * Empty if the account may not ask.
   *
   * @param model null if the definition does not fit its tables; what it spells out is still tried
   */
  Optional<List<String>> mappingProblems(Definition definition, @Nullable DocumentModel model) {
    ObjectNode settings = PhysicalIndices.settings(definition);
    try {
      Optional<String> whole =
          model == null
              ? Optional.empty()
              : refusal(model.requiredSettings().setAll(settings), model.mappings());
      if (model != null && whole.isEmpty()) {
        return Optional.of(List.of());
      }
      List<String> parts = partByPart(definition, model, settings);
      return Optional.of(
          parts.isEmpty()
              ? whole.stream()
                  .map(
                      words ->
                          "%s: the cluster refuses the index: %s. Mend its settings or mappings."
                              .formatted(definition.file(), words))
                  .toList()
              : parts);
    } catch (SearchException e) {
      if (e.status() == 403) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** The cluster stops at the first fault, and often does not name the field. */
  private List<String> partByPart(
      Definition definition, @Nullable DocumentModel model, ObjectNode all) {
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
        if (field.spec() instanceof FieldSpec.Joined node && !node.fields().isEmpty()) {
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

  /** To simulate a template, the cluster builds the index in memory and throws it away. */
  private Optional<String> refusal(ObjectNode settings, ObjectNode mappings) {
    try {
      cluster.call(
          "POST",
          "/_index_template/_simulate?filter_path=overlapping",
          Json.of(
              Map.of(
                  "index_patterns",
                  List.of("searchsync-check"),
                  "priority",
                  Integer.MAX_VALUE,
                  "template",
                  Map.of("settings", settings, "mappings", mappings))));
      return Optional.empty();
    } catch (SearchException e) {
      if (e.status() != 400) {
        throw e;
      }
      return Optional.of(TEMPLATE_WORDS.matcher(Failures.describe(e)).replaceAll(""));
    }
  }

  private static ObjectNode only(ObjectNode settings, Predicate<String> wanted) {
    return settings.deepCopy().retain(settings.propertyNames().stream().filter(wanted).toList());
  }

  @Override
  public void close() {
    try {
      cluster.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
