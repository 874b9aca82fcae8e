package io.searchsync.search;

import io.searchsync.base.Json;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Views of an index that stay the same from page to page. The two server families name the calls
 * differently.
 */
@Component
public class PointsInTime {
  static final String KEEP_ALIVE = "2m";

  private static final Logger log = LoggerFactory.getLogger(PointsInTime.class);

  private final SearchCluster cluster;
  private volatile boolean openSearch;

  PointsInTime(SearchCluster cluster) {
    this.cluster = cluster;
  }

  String open(String index) {
    if (!openSearch) {
      try {
        return cluster
            .call("POST", "/" + index + "/_pit?keep_alive=" + KEEP_ALIVE, null)
            .path("id")
            .asString();
      } catch (SearchException e) {
        if (e.status() != 400 && e.status() != 405) {
          throw e;
        }
      }
    }
    String id =
        cluster
            .call("POST", "/" + index + "/_search/point_in_time?keep_alive=" + KEEP_ALIVE, null)
            .path("pit_id")
            .asString();
    openSearch = true;
    return id;
  }

  void close(String id) {
    try {
      cluster.call(
          "DELETE",
          openSearch ? "/_search/point_in_time" : "/_pit",
          Json.object().put(openSearch ? "pit_id" : "id", id),
          SearchCluster.QUICK);
    } catch (SearchException e) {
      log.debug("A point in time is left to expire", e);
    }
  }
}
