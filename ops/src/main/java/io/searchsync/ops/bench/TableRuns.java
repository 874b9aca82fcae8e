package io.searchsync.ops.bench;

import io.searchsync.ops.driver.AdminClient;
import io.searchsync.ops.driver.Service;
import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.Names;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Load, a change to every document, and a reconcile, on each {@link TableKind}. */
record TableRuns(Rig rig) {
  void run(List<TableKind> kinds) {
    try (Database home = rig.mysql().createDatabase();
        var service = rig.service(home).start()) {
      kinds.forEach(kind -> time(kind, home, service));
    }
  }

  private void time(TableKind kind, Database home, Service service) {
    AdminClient admin = service.admin();
    String index = Names.unique("kind");
    int rows = rig.options().goods / kind.share();
    String name = "%s, %,d rows".formatted(kind.name(), rows);
    try (Database tables = kind.generate(rig.mysql(), rows)) {
      home.execute("GRANT SELECT ON %s.* TO %s".formatted(tables.name(), home.user()));
      String definition =
          kind.definition()
              .replaceAll("(table|one|many|ancestors): ", "$1: " + tables.name() + ".");
      rig.awaitMerges();
      var watch = rig.watch(index, service::process);
      try (watch) {
        admin.awaitSuccess(admin.putDefinition(index, definition));
      }
      add(name, Measure.WRITING, watch.last() - watch.first());
      watch.growth().forEach((measure, seconds) -> add(name, measure, seconds));
      rig.awaitMerges();
      double raw = RawBulk.copy(rig.search(), index);
      rig.report().add(name, RawBulk.NAME, Measure.WRITING, raw);
      add(name, "times raw", (watch.last() - watch.first()) / raw);

      tables.execute(kind.change());
      add(name, "s to follow a change of every document", Stopwatch.time(() -> admin.sync(index)));

      rig.awaitMerges();
      add(
          name,
          Measure.CLEAN_PASS,
          Stopwatch.time(() -> requireClean(name, admin.reconcile(index, false))));
      long sum =
          rig.search()
              .post(
                  "/" + index + "/_search?size=0",
                  "{\"aggs\": {\"n\": {\"sum\": {\"field\": \"n\"}}}}")
              .at("/aggregations/n/value")
              .asLong();
      if (rig.search().count(index) != rows || sum != tables.number("SELECT SUM(n) FROM t")) {
        rig.report().fail(name + ": the index's count or sum differs from MySQL's");
      }
      admin.delete("/api/indices/" + index);
    }
  }

  private void requireClean(String name, JsonNode result) {
    if (!result.path("clean").asBoolean()) {
      rig.report().fail(name + ": a reconcile found " + result);
    }
  }

  private void add(String name, String measure, double value) {
    rig.report().add(name, Searchsync.NAME, measure, value);
  }
}
