package io.searchsync.search;

import io.searchsync.base.Failures;
import io.searchsync.base.Json;
import io.searchsync.schema.definition.Definition;
import io.searchsync.schema.model.Mappings;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Brings the mappings and search analyzers of an existing index in line with a definition. While
 * that may be half done, the index bears a mark, so that it is put right after a failure or a
 * crash.
 */
@Component
public class IndexAmendments {
  /** The index did not close, or open again. */
  public static final class Stuck extends Failures.Explained {
    private Stuck(String message, SearchException cause) {
      super(message, cause);
    }
  }

  private static final String PROPERTIES = "properties";
  private static final String UNSETTLED = "unsettled";

  private final SearchCluster cluster;
  private final PhysicalIndices physical;

  IndexAmendments(SearchCluster cluster, PhysicalIndices physical) {
    this.cluster = cluster;
    this.physical = physical;
  }

  public static boolean isUnsettled(PhysicalIndex index) {
    return index.mark().path(UNSETTLED).asBoolean(false);
  }

  /**
   * Leaves the mark on. A field that the mappings lack stays mapped, since the cluster can remove
   * none. For other analyzers the index must close, so searches fail for a moment.
   */
  public void amend(String name, Definition definition, ObjectNode mappings) {
    PhysicalIndex index =
        physical
            .inspect(name)
            .orElseThrow(
                () ->
                    new Failures.Explained(
                        "Elasticsearch: the index %s was deleted".formatted(name)));
    JsonNode present = physical.mappings(name);
    setMark(name, true);
    ObjectNode analysis =
        new SearchAnalysis(PhysicalIndices.settings(definition)).lackingIn(index.settings());
    try {
      if (!analysis.isEmpty()) {
        request(name, "close");
        physical.changeSettings(name, analysis);
      }
    } finally {
      if (!analysis.isEmpty() || isUnsettled(index)) {
        request(name, "open");
      }
    }
    raiseLimits(index, present, mappings);
    ObjectNode request = Json.object().set(PROPERTIES, lacking(present, mappings));
    request.set(
        "_meta",
        mappings
            .deepCopy()
            .withObjectProperty("_meta")
            .set("searchsync", ((ObjectNode) index.mark()).deepCopy().put(UNSETTLED, true)));
    try {
      put(name, request);
    } catch (SearchException e) {
      if (!NewIndex.lacksFlattened(Failures.describe(e))) {
        throw e;
      }
      put(name, Mappings.forOpenSearch(request));
    }
  }

  public void settle(String name) {
    setMark(name, false);
  }

  private void request(String name, String verb) {
    try {
      cluster.call("POST", "/" + name + "/_" + verb, null);
    } catch (SearchException e) {
      throw new Stuck(
          "%s. The index %s did not %s for its new analyzers. searchsync keeps trying to open it as it was; then apply the definition again."
              .formatted(Failures.describe(e), name, verb),
          e);
    }
  }

  /** Fields that were removed count too. */
  private void raiseLimits(PhysicalIndex index, JsonNode present, ObjectNode mappings) {
    ObjectNode all = mappings.deepCopy();
    Mappings.addOtherFields(all, present);
    ObjectNode limits = Mappings.requiredSettings(all);
    limits.retain(
        limits.propertyNames().stream()
            .filter(key -> index.settings().path(key).asInt(0) < limits.path(key).asInt())
            .toList());
    if (!limits.isEmpty()) {
      physical.changeSettings(index.name(), limits);
    }
  }

  /**
   * The fields that are new, or have another search analyzer. Sending the others would undo what
   * templates gave them.
   */
  private static ObjectNode lacking(JsonNode present, JsonNode wanted) {
    ObjectNode fields = Json.object();
    wanted
        .path(PROPERTIES)
        .forEachEntry(
            (name, field) -> {
              JsonNode there = present.path(PROPERTIES).path(name);
              if (there.isObject() && field.has(PROPERTIES)) {
                ObjectNode below = lacking(there, field);
                if (!below.isEmpty()) {
                  fields.set(name, ((ObjectNode) field).deepCopy().set(PROPERTIES, below));
                }
              } else if (!there.isObject()
                  || Stream.of("search_analyzer", "search_quote_analyzer")
                      .anyMatch(key -> !there.findValues(key).equals(field.findValues(key)))) {
                fields.set(name, field);
              }
            });
    return fields;
  }

  private void setMark(String name, boolean unsettled) {
    ObjectNode meta = physical.mappings(name).withObjectProperty("_meta");
    meta.withObjectProperty("searchsync").remove(UNSETTLED);
    if (unsettled) {
      meta.withObjectProperty("searchsync").put(UNSETTLED, true);
    }
    put(name, Json.object().set("_meta", meta));
  }

  private void put(String name, ObjectNode mappings) {
    cluster.call("PUT", "/" + name + "/_mapping", mappings);
  }
}
