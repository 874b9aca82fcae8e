package io.searchsync.search;

import io.searchsync.base.Failures;
import io.searchsync.base.Json;
import io.searchsync.schema.model.Mappings;
import org.springframework.stereotype.Component;
import tools.jackson.databind.node.ObjectNode;

/** Changes the mappings and search analyzers of an index that is serving. */
@Component
public class OpenIndexChanges {
  /** In the index's mark while searchsync has it closed, so that a crash does not leave it so. */
  private static final String CLOSED = "closed";

  private final SearchCluster cluster;
  private final PhysicalIndices physical;

  OpenIndexChanges(SearchCluster cluster, PhysicalIndices physical) {
    this.cluster = cluster;
    this.physical = physical;
  }

  /** Adds the mark by which an installation knows its indices. */
  static ObjectNode marked(ObjectNode mappings, String installation) {
    mappings
        .withObjectProperty("_meta")
        .putObject("searchsync")
        .put("format", 1)
        .put("installation", installation);
    return mappings;
  }

  /** A field that these lack stays mapped, since the cluster can remove none. */
  public void putMappings(String name, ObjectNode mappings, String installation) {
    ObjectNode request = marked(mappings.deepCopy(), installation);
    try {
      put(name, request);
    } catch (SearchException e) {
      if (!NewIndex.lacksFlattened(Failures.describe(e))) {
        throw e;
      }
      put(name, Mappings.forOpenSearch(request));
    }
  }

  /** Only a closed index takes these, so searches fail for a moment. */
  public void changeAnalysis(String name, ObjectNode flat) {
    setClosed(name, true);
    try {
      cluster.call("POST", "/" + name + "/_close", null);
      physical.changeSettings(name, flat);
    } finally {
      reopen(name);
    }
  }

  public static boolean leftClosed(PhysicalIndex index) {
    return index.mark().path(CLOSED).asBoolean(false);
  }

  public void reopen(String name) {
    cluster.call("POST", "/" + name + "/_open", null);
    setClosed(name, false);
  }

  private void setClosed(String name, boolean closed) {
    ObjectNode meta = physical.mappings(name).withObjectProperty("_meta");
    if (closed) {
      meta.withObjectProperty("searchsync").put(CLOSED, true);
    } else {
      meta.withObjectProperty("searchsync").remove(CLOSED);
    }
    put(name, Json.object().set("_meta", meta));
  }

  private void put(String name, ObjectNode mappings) {
    cluster.call("PUT", "/" + name + "/_mapping", mappings);
  }
}
