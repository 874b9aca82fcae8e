package io.searchsync.search;

import io.searchsync.base.Json;
import io.searchsync.config.BadInputException;
import io.searchsync.schema.model.HiddenFields;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A small search with pages, for trying an index. */
@Component
public class TrySearch {
  /**
   * @param after the cursor that the page before gave, or empty
   */
  public record Query(
      String text,
      List<String> filters,
      List<String> sorts,
      int size,
      String after,
      boolean total) {}

  /**
   * @param index the name that the caller knows
   * @param searched that name, or one of its physical indices
   * @param mapped the physical index whose mapping applies
   * @param own all its physical indices
   */
  public record Target(String index, String searched, String mapped, List<String> own) {}

  /**
   * @param score null under a sort
   */
  public record Hit(String id, @Nullable Double score, JsonNode source) {}

  /**
   * @param next the cursor for the page after this, or null on the last
   * @param total null unless asked for, since counting stops the cluster from skipping weak matches
   */
  public record Hits(List<Hit> hits, @Nullable String next, @Nullable Long total) {}

  /**
   * @param search a hash of the search that it belongs to
   */
  record Cursor(String pointInTime, JsonNode after, int search) {}

  private static final String NO_CURSOR =
      "after is no cursor of this search, or has expired. Keep the other parameters as they were, or start again without it.";

  private final SearchCluster cluster;
  private final PhysicalIndices physical;
  private final PointsInTime points;

  TrySearch(SearchCluster cluster, PhysicalIndices physical, PointsInTime points) {
    this.cluster = cluster;
    this.physical = physical;
    this.points = points;
  }

  public Hits run(Target target, Query query) {
    ObjectNode request =
        request(target, query.text(), query.filters(), query.sorts())
            .put("size", query.size() + 1)
            .put("track_total_hits", query.total());
    int search = Objects.hash(target.index(), query.text(), query.filters(), query.sorts());
    boolean first = query.after().isEmpty();
    String point;
    if (first) {
      point = points.open(target.searched());
    } else {
      Cursor cursor = decode(query.after(), search);
      point = cursor.pointInTime();
      request.set("search_after", cursor.after());
    }
    request.putObject("pit").put("id", point).put("keep_alive", PointsInTime.KEEP_ALIVE);
    return page(send(request, point, first), point, query.size(), search, first);
  }

  private ObjectNode request(Target target, String q, List<String> filters, List<String> sorts) {
    var fields = new SearchFields(physical.mappings(target.mapped()));
    ObjectNode request = Json.object();
    ObjectNode bool = request.putObject("query").putObject("bool");
    ArrayNode all = bool.putArray("filter");
    // A cursor names its own indices, and must not open any that are not this index's.
    ArrayNode own = all.addObject().putObject("terms").putArray("_index");
    target.own().forEach(own::add);
    filters.forEach(filter -> all.add(fields.filter(filter)));
    ArrayNode order = request.putArray("sort");
    sorts.forEach(sort -> order.add(fields.sort(sort)));
    if (!q.isBlank()) {
      bool.set("must", fields.text(q));
      if (sorts.isEmpty()) {
        order.add("_score");
      }
    }
    order.add(HiddenFields.SLOT).add(HiddenFields.CHECKSUM); // Breaks ties on either server family.
    return request;
  }

  private JsonNode send(ObjectNode request, String point, boolean first) {
    try {
      return cluster.call("POST", "/_search?allow_partial_search_results=false", request);
    } catch (SearchException e) {
      if (first) {
        points.close(point);
      }
      if (e.status() == 400 || (!first && e.status() == 404)) {
        throw new BadInputException(
            first
                ? "The search was refused. %s. Check that each filter's value suits its field."
                    .formatted(e.getMessage())
                : NO_CURSOR);
      }
      throw e;
    }
  }

  /**
   * After a first page the point in time is left to expire, so that any later page can be asked for
   * again.
   */
  private Hits page(JsonNode reply, String opened, int size, int search, boolean first) {
    JsonNode hits = reply.path("hits").path("hits");
    String point = reply.path("pit_id").asString(opened);
    String next = null;
    if (hits.size() > size) {
      next =
          Base64.getUrlEncoder()
              .withoutPadding()
              .encodeToString(
                  Json.MAPPER.writeValueAsBytes(
                      new Cursor(point, hits.get(size - 1).path("sort"), search)));
    } else if (first) {
      points.close(point);
    }
    JsonNode total = reply.path("hits").path("total").path("value");
    return new Hits(
        hits.valueStream()
            .limit(size)
            .map(
                hit ->
                    new Hit(
                        hit.path("_id").asString(),
                        hit.path("_score").isNumber() ? hit.path("_score").asDouble() : null,
                        hit.path("_source")))
            .toList(),
        next,
        total.isNumber() ? total.asLong() : null);
  }

  private static Cursor decode(String text, int search) {
    try {
      JsonNode cursor = Json.MAPPER.readTree(Base64.getUrlDecoder().decode(text));
      if (cursor.path("search").intValue() == search && cursor.path("after").isArray()) {
        return new Cursor(cursor.path("pointInTime").stringValue(), cursor.path("after"), search);
      }
      throw new BadInputException(NO_CURSOR);
    } catch (IllegalArgumentException | JacksonException e) {
      throw new BadInputException(NO_CURSOR);
    }
  }
}
