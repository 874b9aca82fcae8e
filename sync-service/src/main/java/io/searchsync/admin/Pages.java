package io.searchsync.admin;

import io.searchsync.config.BadInputException;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.springframework.http.HttpHeaders;
import org.springframework.http.ResponseEntity;
import org.springframework.web.servlet.support.ServletUriComponentsBuilder;

/** Lists are bare arrays, with a Link header while there is more. */
final class Pages {
  static final String USUAL = "100";
  private static final int MOST = 1000;

  private Pages() {}

  /**
   * @param fetch gives at most as many items as it is told
   * @param cursor of a page's last item; it must need no escaping in a URL
   */
  static <T> ResponseEntity<List<T>> of(
      int limit, IntFunction<List<T>> fetch, Function<T, Object> cursor) {
    if (limit < 1 || limit > MOST) {
      throw new BadInputException("limit is %d. Set it between 1 and %d.".formatted(limit, MOST));
    }
    List<T> items = fetch.apply(limit + 1);
    if (items.size() <= limit) {
      return ResponseEntity.ok(items);
    }
    // Relative, so that it holds behind a proxy.
    String next =
        ServletUriComponentsBuilder.fromCurrentRequest()
            .scheme(null)
            .host(null)
            .port(-1)
            .replaceQueryParam("after", cursor.apply(items.get(limit - 1)))
            .build()
            .toUriString();
    return ResponseEntity.ok()
        .header(HttpHeaders.LINK, "<" + next + ">; rel=\"next\"")
        .body(items.subList(0, limit));
  }
}
