package io.searchsync.admin;

import io.searchsync.base.Cure;
import io.searchsync.config.BadInputException;
import io.searchsync.control.Generation;
import io.searchsync.control.Indices;
import io.searchsync.control.SearchIndex;
import io.searchsync.search.TrySearch;
import io.swagger.v3.oas.annotations.Operation;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** A small search, for trying an index. */
@RestController
class SearchController {

  private static final int MOST_HITS = 1000;
  private static final int MOST_CLAUSES = 50;
  private static final int LONGEST_TEXT = 1000;

  private final Indices indices;
  private final TrySearch search;

  SearchController(Indices indices, TrySearch search) {
    this.search = search;
    this.indices = indices;
  }

  @Operation(summary = "Try an index")
  @GetMapping("/api/indices/{name}/search")
  TrySearch.Hits search(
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
                            "Index %s has no current generation %d. %s lists them."
                                .formatted(name, generation, Cure.LIST_GENERATIONS.of(name))));
    boolean byAlias = generation == null && target.state() == Generation.State.SERVING;
    return search.run(
        new TrySearch.Target(
            name,
            byAlias ? name : target.physicalName(),
            target.physicalName(),
            index.generations().stream().map(Generation::physicalName).toList()),
        new TrySearch.Query(q, filters, sorts, size, after, total));
  }
}
