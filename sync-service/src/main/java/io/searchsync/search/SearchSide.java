package io.searchsync.search;

import io.searchsync.base.Failures;
import io.searchsync.base.Json;
import io.searchsync.reconciler.Copy;
import io.searchsync.reconciler.Digest;
import io.searchsync.reconciler.IndexSide;
import io.searchsync.reconciler.IndexSide.Page;
import io.searchsync.reconciler.SlotRange;
import io.searchsync.reconciler.Sweep;
import io.searchsync.schema.definition.Definition;
import io.searchsync.schema.model.HiddenFields;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** One physical index, read through searches that fail unless every shard has answered in full. */
public final class SearchSide implements IndexSide {
  /** Both ends are included. */
  public record Extent(long first, long last) {}

  /** A copy with its content. */
  public record Stored(Copy copy, JsonNode source) {}

  private static final String SEQUENCE = "_seq_no";
  private static final int PAGE = 5000;

  /** An id has one copy on a shard at most; more than a few are never worth showing. */
  private static final int COPIES_SHOWN = 10;

  private final SearchCluster cluster;
  private final String index;
  private final int pageSize;

  public SearchSide(SearchCluster cluster, String index, Definition definition) {
    this.cluster = cluster;
    this.index = index;
    ObjectNode settings = PhysicalIndices.settings(definition);
    pageSize = Math.min(PAGE, settings.path("index.max_result_window").asInt(PAGE));
  }

  @Override
  public List<Digest> checksums(List<SlotRange> ranges, @Nullable Collection<String> ids) {
    return digests(ids == null ? span(ranges) : idsQuery(ids), ranges, HiddenFields.CHECKSUM);
  }

  @Override
  public List<Digest> slots(List<SlotRange> ranges) {
    return digests(span(ranges), ranges, HiddenFields.SLOT);
  }

  /**
   * The server computes in doubles, which hold every slot, and the sum of 2^21 values of 32 bits.
   */
  private List<Digest> digests(ObjectNode query, List<SlotRange> ranges, String summed) {
    ObjectNode search = Json.object().put("size", 0).set("query", query);
    ObjectNode aggregation = search.putObject("aggs").putObject("ranges");
    aggregation.putObject("aggs").putObject("sum").putObject("sum").put("field", summed);
    ArrayNode wanted =
        aggregation.putObject("range").put("field", HiddenFields.SLOT).putArray("ranges");
    ranges.forEach(range -> bound(wanted.addObject().put("key", ""), range, "from", "to"));

    JsonNode buckets = search(search).path("aggregations").path("ranges").path("buckets");
    if (buckets.size() != ranges.size()) {
      throw new Failures.Explained(
          "Elasticsearch: a comparison of %d ranges of %s got %d answers"
              .formatted(ranges.size(), index, buckets.size()));
    }
    return buckets
        .valueStream()
        .map(
            bucket ->
                new Digest(
                    bucket.path("doc_count").asLong(),
                    (long) bucket.path("sum").path("value").asDouble()))
        .toList();
  }

  @Override
  public Map<String, List<Copy>> copies(Collection<String> ids) {
    List<String> all = List.copyOf(ids);
    var found = new HashMap<String, List<Copy>>();
    int step = Math.max(1, pageSize / 2);
    for (int from = 0; from < all.size(); from += step) {
      ObjectNode query = idsQuery(all.subList(from, Math.min(all.size(), from + step)));
      for (Long position = 0L; position != null; ) {
        position =
            page(
                query,
                position,
                copy -> {
                  List<Copy> known = found.computeIfAbsent(copy.id(), id -> new ArrayList<>(1));
                  known.removeIf(
                      older ->
                          Objects.equals(
                              older.routing(), copy.routing())); // Rewritten between two pages.
                  known.add(copy);
                });
      }
    }
    return found;
  }

  @Override
  public Page list(Sweep sweep) {
    ObjectNode query = Json.object();
    ArrayNode any = query.putObject("bool").putArray("should");
    sweep.ranges().forEach(range -> any.add(span(List.of(range))));
    if (sweep.unslotted()) {
      any.addObject()
          .putObject("bool")
          .putObject("must_not")
          .putObject("exists")
          .put("field", HiddenFields.SLOT);
    }
    var copies = new ArrayList<Copy>();
    Long next = page(query, sweep.position(), copies::add);
    return new Page(copies, next == null ? null : sweep.from(next));
  }

  /** The lowest and highest ordered slot, unless the index is empty. */
  public Optional<Extent> extent() {
    ObjectNode search = Json.object().put("size", 0);
    ObjectNode ends = search.putObject("aggs");
    List.of("min", "max")
        .forEach(end -> ends.putObject(end).putObject(end).put("field", HiddenFields.SLOT));
    JsonNode found = search(search).path("aggregations");
    return Optional.of(found.path("min").path("value"))
        .filter(JsonNode::isNumber)
        .map(
            min ->
                new Extent(
                    (long) min.asDouble(), (long) found.path("max").path("value").asDouble()));
  }

  public List<Stored> stored(String id) {
    ObjectNode search = hits(idsQuery(List.of(id)), Math.min(COPIES_SHOWN, pageSize));
    return search(search)
        .path("hits")
        .path("hits")
        .valueStream()
        .map(hit -> new Stored(copy(hit), hit.path("_source")))
        .toList();
  }

  /**
   * Pages by sequence number, which every document has, whoever wrote it. Unlike a scroll, that
   * outlives a restart or a long wait. Shards number their writes separately, so a full page leaves
   * the hits that share its last number to the next.
   *
   * @return where the next page starts, or null after the last
   */
  private @Nullable Long page(ObjectNode query, long position, Consumer<Copy> copies) {
    ObjectNode rest = Json.object();
    rest.putObject("bool")
        .putArray("filter")
        .add(query)
        .addObject()
        .putObject("range")
        .putObject(SEQUENCE)
        .put("gte", position);
    ObjectNode search = hits(position == 0 ? query : rest, pageSize).put("_source", false);
    search.putArray("sort").add(SEQUENCE);
    JsonNode hits = search(search).path("hits").path("hits");
    Long next = hits.size() < pageSize ? null : sequence(hits.get(pageSize - 1));
    if (next != null && next == position) {
      throw new Failures.Explained(
          "The index %s has more shards than its max_result_window of %d. Raise that setting."
              .formatted(index, pageSize));
    }
    hits.valueStream()
        .filter(hit -> next == null || sequence(hit) < next)
        .map(SearchSide::copy)
        .forEach(copies);
    return next;
  }

  private JsonNode search(ObjectNode search) {
    JsonNode answer =
        cluster.call(
            "POST",
            "/" + index + "/_search?allow_partial_search_results=false&request_cache=false",
            search.put("track_total_hits", false));
    JsonNode shards = answer.path("_shards");
    if (answer.path("timed_out").asBoolean(true)
        || shards.path("successful").asInt(0) < shards.path("total").asInt(1)) {
      throw new Failures.Explained(
          "Elasticsearch: not every shard of %s answered. %s"
              .formatted(
                  index, SearchException.reason(shards.path("failures").path(0).path("reason"))));
    }
    return answer;
  }

  private static ObjectNode hits(ObjectNode query, int size) {
    ObjectNode search = Json.object().put("size", size).put("version", true).set("query", query);
    search.putArray("docvalue_fields").add(HiddenFields.SLOT).add(HiddenFields.CHECKSUM);
    return search;
  }

  private static long sequence(JsonNode hit) {
    return hit.path("sort").path(0).asLong();
  }

  private static Copy copy(JsonNode hit) {
    JsonNode slot = hit.path("fields").path(HiddenFields.SLOT).path(0);
    JsonNode checksum = hit.path("fields").path(HiddenFields.CHECKSUM).path(0);
    return new Copy(
        hit.path("_id").asString(),
        hit.has("_routing") ? hit.path("_routing").asString() : null,
        slot.isNumber() ? slot.asLong() : null,
        checksum.isNumber() ? checksum.asInt() : null,
        hit.path("_version").asLong());
  }

  private static ObjectNode idsQuery(Collection<String> ids) {
    ObjectNode query = Json.object();
    ArrayNode values = query.putObject("ids").putArray("values");
    // An empty key is a refused row, and would fail the whole query.
    ids.stream().filter(id -> !id.isEmpty()).forEach(values::add);
    return query;
  }

  private static ObjectNode span(List<SlotRange> ranges) {
    ObjectNode query = Json.object();
    bound(
        query.putObject("range").putObject(HiddenFields.SLOT),
        new SlotRange(ranges.get(0).from(), ranges.get(ranges.size() - 1).to()),
        "gte",
        "lt");
    return query;
  }

  private static void bound(ObjectNode node, SlotRange range, String lower, String upper) {
    if (range.from() != Long.MIN_VALUE) {
      node.put(lower, range.from());
    }
    if (range.to() != Long.MAX_VALUE) {
      node.put(upper, range.to());
    }
  }
}
