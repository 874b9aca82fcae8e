package io.searchsync.index;

import static io.searchsync.admin.Shop.CODES;
import static io.searchsync.admin.Shop.CODES_SQL;
import static io.searchsync.admin.Shop.TITLES;
import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.admin.OperatedService;
import io.searchsync.admin.Shop;
import io.searchsync.ops.driver.Service;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** One SIGKILL meets a reindex at each of its steps, each on an index of its own. */
@Tag("once")
@Tag("slow")
class ReindexCrashIT {
  private static final int ROWS = 40;

  /** A trigger in the control schema stops a job where it would record its progress. */
  private enum Point {
    MID_LOAD("load", "job", "NEW.step = 'load' AND NEW.done > 10"),
    LOADED("load", "job", "NEW.step = 'restore'"),
    RESTORED("restore", "job", "NEW.step = 'verify'"),
    MID_VERIFICATION(
        "verify", "job", "NEW.step = 'verify' AND NEW.done > OLD.done AND NEW.done > 10"),
    VERIFIED("verify", "job", "NEW.step = 'switch'"),
    BEFORE_THE_MOVE("switch", "generation", "NEW.state = 'SERVING'"),
    MOVED_BUT_NOT_RECORDED("switch", "generation", "NEW.state = 'SERVING'"),
    RECORDED("switch", "job", "NEW.state = 'SUCCEEDED'");

    final String step;
    final String table;
    final String condition;

    Point(String step, String table, String condition) {
      this.step = step;
      this.table = table;
      this.condition = condition;
    }
  }

  private record Run(Point point, Shop shop) {
    String trigger() {
      return shop.index;
    }
  }

  private final List<Run> runs =
      Stream.of(Point.values()).map(point -> new Run(point, new Shop(ROWS))).toList();

  @AfterEach
  void close() {
    runs.forEach(
        run -> run.shop.scenario.state().execute("DROP TRIGGER IF EXISTS " + run.trigger()));
    runs.forEach(run -> run.shop.close());
  }

  @Test
  void theJobGoesOnFromEveryStep() {
    Service service = OperatedService.service();
    runs.forEach(run -> run.shop.apply("", TITLES));
    runs.forEach(ReindexCrashIT::setTrap);
    List<JsonNode> jobs = runs.stream().map(run -> run.shop.apply("?rate=20", CODES)).toList();
    for (int i = 0; i < runs.size(); i++) {
      service.awaitLog("stopped at " + runs.get(i).point);
      assertThat(service.admin().get("/api/jobs/" + jobs.get(i).path("id")).path("step").asString())
          .isEqualTo(runs.get(i).point.step);
    }

    service.kill();
    for (Run run : runs) {
      run.shop.scenario.state().execute("DROP TRIGGER " + run.trigger());
      run.shop.sql(
          "UPDATE $goods SET title = 'changed' WHERE id IN (1, 40); DELETE FROM $goods WHERE id IN (2, 39)");
      assertThat(run.shop.search.count(run.shop.index)).isEqualTo(ROWS);
      if (run.point == Point.MOVED_BUT_NOT_RECORDED) {
        moveAlias(run.shop);
      }
    }
    service.start();

    jobs.forEach(service.admin()::awaitSuccess);
    for (Run run : runs) {
      run.shop.scenario.assertEquals(CODES_SQL);
      assertThat(run.shop.states()).as(run.point.name()).containsExactly("previous", "serving");
      assertThat(run.shop.physicalIndices()).hasSize(2);
    }
  }

  private static void setTrap(Run run) {
    Shop shop = run.shop;
    shop.await(
        "the first load",
        () -> shop.admin.get("/api/jobs?state=succeeded&index=" + shop.index).size() == 1);
    shop.scenario
        .state()
        .refuse(
            run.trigger(),
            "UPDATE ON " + run.point.table,
            "NEW.index_name = '%s' AND %s".formatted(shop.index, run.point.condition),
            "stopped at " + run.point);
  }

  /** As the service's own call would have, had the kill come between it and the commit. */
  private static void moveAlias(Shop shop) {
    shop.search.post(
        "/_aliases",
        "{\"actions\": [{\"remove\": {\"index\": \"%2$s\", \"alias\": \"%1$s\"}}, {\"add\": {\"index\": \"%3$s\", \"alias\": \"%1$s\"}}]}"
            .formatted(shop.index, shop.behindAlias(), Collections.max(shop.physicalIndices())));
  }
}
