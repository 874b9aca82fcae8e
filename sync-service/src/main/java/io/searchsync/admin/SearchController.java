package io.searchsync.admin;

import io.searchsync.search.PointsInTime;
import io.searchsync.search.SearchFields;
import io.searchsync.config.BadInputException;
import io.searchsync.control.Generation;
import io.searchsync.control.Indices;
import io.searchsync.control.SearchIndex;
import io.searchsync.base.Json;
import io.searchsync.schema.model.HiddenFields;
import io.searchsync.search.SearchCluster;
import io.searchsync.search.SearchException;
import io.swagger.v3.oas.annotations.Operation;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A small search, for trying an index. */
@RestController
class SearchController {
  /**
   * @param score null under a sort
   */
  record Hit(String id, @Nullable Double score, JsonNode source) {}

  /**
   * @param next the cursor for the page after this, or null on the last
   * @param total null unless asked for, since counting stops the cluster from skipping weak matches
   */
  record Hits(List<Hit> hits, @Nullable String next, @Nullable Long total) {}

  /**
   * @param search a hash of the search that it belongs to
   */
  record Cursor(String pointInTime, JsonNode after, int search) {}

  private static final int MOST_HITS = 1000;
  private static final int MOST_CLAUSES = 50;
  private static final int LONGEST_TEXT = 1000;
  private static final String NO_CURSOR =
      "after is no cursor of this search, or has expired. Keep the other parameters as they were, or start again without it.";

  private final Indices indices;
  private final SearchCluster cluster;
  private final PointsInTime points;

  SearchController(Indices indices, SearchCluster cluster, PointsInTime points) {
    this.indices = indices;
    this.cluster = cluster;
    this.points = points;
  }

  @Operation(summary = "Try an index")
  @GetMapping("/api/indices/{name}/search")
  Hits search(
      @PathVariable String name,
      @RequestParam(defaultValue = "") String q,
      @RequestParam(required = false) @Nullable List<String> filter,
      @RequestParam(required = false) @Nullable List<String> sort,
      @RequestParam(defaultValue = "10") int size,
      @RequestParam(defaultValue = "") String after,
      @RequestParam(defaultValue = "false") boolean total,
      @RequestParam(required = false) @Nullable Long generation) {
    List<String> filters = filter == null ? List.of() : filter;
    List<String> sorts = sort == null ? List.of() : sort;
    if (size < 1
        || size > MOST_HITS
        || q.length() > LONGEST_TEXT
        || filters.size() + sorts.size() > MOST_CLAUSES) {
      throw new BadInputException(
          "size must be between 1 and %d, q may have %d characters, and there may be %d filters and sorts."
              .formatted(MOST_HITS, LONGEST_TEXT, MOST_CLAUSES));
    }
    SearchIndex index = indices.find(name).orElseGet(() -> indices.refresh().require(name));
    Generation target =
        generation == null
            ? indices.requireMain(name)
            : index.current().stream()
                .filter(found -> found.id() == generation)
                .findFirst()
                .orElseThrow(
                    () ->
                        new BadInputException(
                            "Index %s has no current generation %d. GET /api/indices/%s lists them."
                                .formatted(name, generation, name)));
    ObjectNode request =
        request(index, target, q, filters, sorts)
            .put("size", size + 1)
            .put("track_total_hits", total);
    int search = Objects.hash(name, q, filters, sorts);
    String point;
    if (after.isEmpty()) {
      point =
          points.open(
              generation == null && target.state() == Generation.State.SERVING
                  ? name
                  : target.physicalName());
    } else {
      Cursor cursor = decode(after, search);
      point = cursor.pointInTime();
      request.set("search_after", cursor.after());
    }
    request.putObject("pit").put("id", point).put("keep_alive", PointsInTime.KEEP_ALIVE);
    return page(send(request, point, after.isEmpty()), point, size, search, after.isEmpty());
  }

  private ObjectNode request(
      SearchIndex index, Generation target, String q, List<String> filters, List<String> sorts) {
    var fields =
        new SearchFields(
            cluster
                .call("GET", "/" + target.physicalName() + "/_mapping", null)
                .path(target.physicalName())
                .path("mappings"));
    ObjectNode request = Json.object();
    ObjectNode bool = request.putObject("query").putObject("bool");
    ArrayNode all = bool.putArray("filter");
    // A cursor names its own indices, and must not open any that are not this index's.
    ArrayNode own = all.addObject().putObject("terms").putArray("_index");
    index.generations().forEach(generation -> own.add(generation.physicalName()));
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
