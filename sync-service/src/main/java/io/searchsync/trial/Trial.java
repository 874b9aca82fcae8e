package io.searchsync.trial;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.searchsync.base.Failures;
import io.searchsync.config.BadInputException;
import io.searchsync.schema.definition.Alias;
import io.searchsync.schema.definition.Check;
import io.searchsync.schema.definition.Definition;
import io.searchsync.schema.document.DocumentModel;
import io.searchsync.schema.read.Document;
import io.searchsync.schema.read.Refusal;
import io.searchsync.search.AliasActions;
import io.searchsync.search.PhysicalIndices;
import io.searchsync.search.ScratchIndex;
import io.searchsync.search.SearchCluster;
import io.searchsync.search.SearchException;
import io.searchsync.search.WriteFault;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Tries a definition on the cluster as a build would: with its settings and mappings, the cluster's
 * templates and pipelines, real documents, and the searches of its checks.
 */
public final class Trial {
  /** Each names its place, cause and cure. Only a problem is a reason to refuse the definition. */
  public record Outcome(List<String> problems, List<String> warnings) {}

  private final Sample sample;
  private final Definition definition;
  private final ScratchIndex scratch;
  private final FieldPaths paths;
  private final List<MappedField> fields;
  private final List<String> problems = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();

  private Trial(Sample sample, ScratchIndex scratch) {
    this.sample = sample;
    this.scratch = scratch;
    definition = sample.model().definition();
    paths = new FieldPaths(scratch.mappings());
    fields = MappedField.all(definition, sample.model());
  }

  public static Outcome of(SearchCluster cluster, Sample sample) {
    DocumentModel model = sample.model();
    Definition definition = model.definition();
    return withPrivileges(
        definition,
        () -> {
          try {
            return ScratchIndex.with(
                cluster,
                definition.name(),
                PhysicalIndices.settings(model, definition),
                model.mappings(),
                scratch -> new Trial(sample, scratch).run());
          } catch (ScratchIndex.Refused e) {
            return new Outcome(new MappingFaults(cluster, definition).behind(e, model), List.of());
          }
        });
  }

  /** For a definition that does not fit its tables: only what it spells out can be tried. */
  public static Outcome ofUnbound(SearchCluster cluster, Definition definition) {
    return withPrivileges(
        definition,
        () -> new Outcome(new MappingFaults(cluster, definition).asWritten(), List.of()));
  }

  private static Outcome withPrivileges(Definition definition, Supplier<Outcome> trial) {
    try {
      return trial.get();
    } catch (AliasActions.Forbidden e) {
      throw new BadInputException(
          "%s: an index template gives each new generation aliases, which must wait for the switch. %s"
              .formatted(definition.file(), e.getMessage()));
    } catch (SearchException e) {
      if (e.isNameOfDataStreams()) {
        throw new BadInputException(
            "%s: a template of the cluster keeps names that start with %s- for data streams. Rename the index, or add an index template for %s-* with a higher priority and no data_stream. %s"
                .formatted(
                    definition.file(), definition.name(), definition.name(), e.getMessage()));
      }
      throw e.lacksIndexPrivilege() ? new BadInputException(lacksPrivileges(definition)) : e;
    }
  }

  public static String lacksPrivileges(Definition definition) {
    return "%s: the Elasticsearch account needs the index privileges manage, read and write on %s and %s-*."
        .formatted(definition.source().place(), definition.name(), definition.name());
  }

  private Outcome run() {
    fields.forEach(this::checkCopies);
    // Even an empty document goes through the pipelines, so an empty table shows a missing one.
    scratch
        .refusalOf("{}".getBytes(UTF_8), null)
        .flatMap(WriteFault::missingPipeline)
        .ifPresent(this::reportMissing);
    if (problems.isEmpty()) {
      tryDocuments();
    }
    if (!sample.model().cascades().isEmpty()) {
      scratch.tryScrolling();
    }
    for (int i = 0; i < definition.checks().size(); i++) {
      Check check = definition.checks().get(i);
      trySearch(check.place() + ": check " + (i + 1), "query", check.query());
    }
    for (Alias alias : definition.aliases()) {
      alias
          .properties()
          .optional("filter")
          .ifPresent(
              filter ->
                  trySearch(alias.place() + ": the filter of " + alias.name(), "filter", filter));
    }
    return new Outcome(printable(problems), printable(warnings));
  }

  /** Documents would show this too, but only those that have a value for the field. */
  private void checkCopies(MappedField field) {
    JsonNode copyTo = field.mapping().path("copy_to");
    (copyTo.isArray() ? copyTo.valueStream() : Stream.of(copyTo))
        .filter(JsonNode::isString)
        .map(JsonNode::asString)
        .filter(target -> !paths.has(target))
        .forEach(
            target ->
                problems.add(
                    "%s: the copy_to of %s names '%s', which is no field, so the index would refuse every document that has %s.%s Declare it with `mappings: {properties: {%s: {type: text}}}`."
                        .formatted(
                            field.spec().place(),
                            field.path(),
                            target,
                            field.path(),
                            paths.hint(target),
                            target)));
  }

  private void reportMissing(String pipeline) {
    List<String> lines = definition.yaml().lines().toList();
    Optional<String> place =
        lines.stream()
            .filter(line -> line.contains("_pipeline") && line.contains(pipeline))
            .findFirst()
            .map(line -> definition.file() + ":" + (lines.indexOf(line) + 1));
    problems.add(
        "%s: the ingest pipeline '%s' does not exist, so the index would refuse every document. Create it with PUT /_ingest/pipeline/%s, or correct its name in %s."
            .formatted(
                place.orElse(definition.file()),
                pipeline,
                pipeline,
                place.isPresent()
                    ? "`settings`"
                    : "the index template that matches " + definition.name() + "-*"));
  }

  private void tryDocuments() {
    var refusals = new ArrayList<>(sample.refusals());
    for (Document document : sample.documents()) {
      scratch
          .refusalOf(document.body(), document.placement().routing())
          .ifPresent(words -> refusals.add(new Refusal(document.id(), null, words)));
    }
    if (sample.condemnedBy(refusals.size())) {
      problems.add(
          describe(refusals)
              + " A build would refuse most rows. Correct the field's mapping or `sql`, or leave such rows out with `where`.");
    } else if (!refusals.isEmpty()) {
      warnings.add(describe(refusals) + " Such rows become dead letters.");
    } else if (sample.size() == 0
        && sample.tableRows() > 0
        && definition.source().where() != null) {
      warnings.add(
          "%s: none of the rows that were tried passes `where`, so the index may stay empty."
              .formatted(definition.source().where().place()));
    }
  }

  private String describe(List<Refusal> refusals) {
    Refusal first = refusals.get(0);
    String place =
        fields.stream()
            .filter(
                field ->
                    Objects.equals(first.field(), field.path())
                        || first.cause().contains("[" + field.path() + "]")
                        || first.cause().contains("[" + field.path() + "."))
            .max(Comparator.comparing(field -> field.path().length()))
            .map(field -> field.spec().place())
            .orElse(definition.source().place());
    return "%s: %d of the %d rows that were tried are refused, such as id %.100s: %.600s."
        .formatted(
            place,
            refusals.size(),
            sample.size(),
            first.id(),
            first.cause().replaceFirst("\\.$", ""));
  }

  /** How many hits a check must find is judged on the whole index, before the switch. */
  private void trySearch(String subject, String key, JsonNode query) {
    Optional<String> refusal = scratch.refusalOf(query);
    if (refusal.isPresent()) {
      problems.add(
          "%s is no valid search: %s. Correct its `%s`.".formatted(subject, refusal.get(), key));
      return;
    }
    SearchedFields.of(query)
        .distinct()
        .filter(field -> !paths.has(field))
        .forEach(
            field ->
                problems.add(
                    "%s searches '%s', which is no field of the index.%s Correct its `%s`, or add the field."
                        .formatted(subject, field, paths.hint(field), key)));
  }

  private static List<String> printable(List<String> lines) {
    return lines.stream().map(Failures::printable).toList();
  }
}
