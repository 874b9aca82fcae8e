package io.searchsync.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.searchsync.base.Failures;
import io.searchsync.base.Json;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.util.RawValue;

/**
 * A hidden index that lives for one trial, under a name that the user's templates match as they do
 * a generation's. No search finds its documents: it is hidden and taken out of the templates'
 * aliases before any is written, and it is never refreshed.
 */
public final class ScratchIndex {
  /** The cluster will not create such an index. The message is in its words. */
  public static final class Refused extends RuntimeException {
    Refused(SearchException cause) {
      super(words(cause), cause);
    }
  }

  /** It lived so long that someone took it for a leftover. */
  private static final class Swept extends Failures.Explained {
    Swept(String name, SearchException cause) {
      super(
          "Elasticsearch: a document that was sent to the scratch index %s did not reach it (%s). Try again, and check that no ingest pipeline changes _index."
              .formatted(name, words(cause)),
          cause);
    }
  }

  private static final int ATTEMPTS = 3;
  private static final String REPLICAS = "index.number_of_replicas";
  private static final Pattern STATUS = Pattern.compile("^Elasticsearch: HTTP \\d+ \\w+: ");

  /** Of a write's statuses, those that speak of the document, and not of the cluster's state. */
  private static final Set<Integer> ABOUT_THE_DOCUMENT = Set.of(400, 413, 500);

  private final SearchCluster cluster;
  private final String name;

  /** Requests go through it, so that a late one neither creates an index nor meets another's. */
  private final String alias;

  private JsonNode mappings = Json.object();

  private ScratchIndex(SearchCluster cluster, String index) {
    this.cluster = cluster;
    name = index + Leftovers.SUFFIX;
    alias = name + "-" + UUID.randomUUID();
  }

  /**
   * @param settings under flat keys
   * @throws Refused if the settings or mappings are wrong
   */
  public static <T> T with(
      SearchCluster cluster,
      String index,
      ObjectNode settings,
      ObjectNode mappings,
      Function<ScratchIndex, T> work) {
    for (int attempt = 1; ; attempt++) {
      var scratch = new ScratchIndex(cluster, index);
      var onSignal = new Thread(scratch::drop);
      Runtime.getRuntime().addShutdownHook(onSignal);
      try {
        scratch.seclude(scratch.create(settings, mappings));
        return work.apply(scratch);
      } catch (Swept e) {
        if (attempt == ATTEMPTS) {
          throw e;
        }
      } finally {
        scratch.drop();
        Runtime.getRuntime().removeShutdownHook(onSignal);
      }
    }
  }

  /** As the cluster holds them, with what templates add. */
  public JsonNode mappings() {
    return mappings;
  }

  /** As the cluster has them, under flat keys. */
  public ObjectNode settings() {
    return new PhysicalIndices(cluster).inspect(name).orElseThrow().settings();
  }

  /** Why the index does not take the document, if it does not. */
  public Optional<String> refusalOf(byte[] document, @Nullable String routing) {
    try {
      JsonNode reply =
          cluster.call(
              "POST",
              "/%s/_doc?require_alias=true%s"
                  .formatted(
                      alias, routing == null ? "" : "&routing=" + SearchCluster.escape(routing)),
              Json.object().rawValueNode(new RawValue(new String(document, UTF_8))));
      return reply.path("result").asString("").equals("noop")
          ? Optional.of("an ingest pipeline drops it")
          : Optional.empty();
    } catch (SearchException e) {
      return refusal(e, ABOUT_THE_DOCUMENT);
    }
  }

  /** Why the query is no valid search of this index, if it is none. */
  public Optional<String> refusalOf(JsonNode query) {
    try {
      cluster.call(
          "POST", "/" + alias + "/_search", Json.object().put("size", 0).set("query", query));
      return Optional.empty();
    } catch (SearchException e) {
      return refusal(e, Set.of(400));
    }
  }

  /** A cascade will scroll, for which OpenSearch asks a permission of its own. */
  public void tryScrolling() {
    JsonNode page = cluster.call("POST", "/" + alias + "/_search?scroll=10s&size=1", null);
    ObjectNode cursor = Json.object().put("scroll_id", page.path("_scroll_id").asString());
    // Continued with no time to live, it ends.
    cluster.call("POST", "/_search/scroll", cursor);
  }

  private Optional<String> refusal(SearchException failure, Set<Integer> statuses) {
    if (failure.status() == 404) {
      throw new Swept(name, failure);
    }
    if (!statuses.contains(failure.status())) {
      throw failure;
    }
    return Optional.of(words(failure));
  }

  /** Synchronized with {@link #drop}, which a signal must not run ahead of it. */
  private synchronized NewIndex create(ObjectNode wanted, ObjectNode ownMappings) {
    // Replicas would turn the cluster yellow. A value that is no count stays, to be refused.
    if (wanted.path(REPLICAS).asString("0").matches("\\d*")) {
      try {
        return createAs(wanted.deepCopy().put(REPLICAS, 0), ownMappings);
      } catch (Refused maybeForWantOfReplicas) {
        // What counts is the cluster's word on the definition as it is.
      }
    }
    return createAs(wanted, ownMappings);
  }

  private NewIndex createAs(ObjectNode settings, ObjectNode ownMappings) {
    while (true) {
      try {
        var created = new NewIndex(cluster, name, alias, settings, Leftovers.marked(ownMappings));
        if (!created.started()) {
          throw new Failures.Explained(
              "Elasticsearch: no node took the shards of the scratch index %s. Check the nodes' disk space, and the allocation settings of the cluster and the definition."
                  .formatted(name));
        }
        return created;
      } catch (SearchException e) {
        if (!e.type().equals("resource_already_exists_exception")) {
          throw e.status() == 400 && !e.isNameOfDataStreams() ? new Refused(e) : e;
        }
        Leftovers.awaitGone(cluster, name);
      }
    }
  }

  /**
   * Not done on creation: templates for * pass over a hidden index, and the cluster should judge
   * the definition's own values of these settings.
   */
  private void seclude(NewIndex created) {
    var physical = new PhysicalIndices(cluster);
    physical.setApart(name);
    var unused = created.leaveAliases();
    mappings = physical.mappings(name);
  }

  private synchronized void drop() {
    try {
      if (cluster.find("GET", "/" + alias + "/_alias", SearchCluster.QUICK).isPresent()) {
        cluster.find("DELETE", "/" + name, SearchCluster.QUICK);
      }
    } catch (SearchException e) {
      // It is a leftover now, and the trial's own outcome matters more.
    }
  }

  private static String words(SearchException failure) {
    return STATUS
        .matcher(Failures.describe(failure))
        .replaceFirst("")
        .replace("Failed to parse mapping: ", "");
  }
}
