package io.searchsync.repair;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.scenario.Scenario;
import java.util.List;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Changes behind the service's back, and the counts that a pass must then report. */
final class Tampering {
  /** The counts of a report. */
  record Counts(long checked, long missing, long stale, long orphaned, long repaired) {
    static Counts of(JsonNode report) {
      return new Counts(
          report.get("checked").asLong(),
          report.get("missing").asLong(),
          report.get("stale").asLong(),
          report.get("orphaned").asLong(),
          report.get("repaired").asLong());
    }
  }

  private final Scenario shop;

  Tampering(Scenario shop) {
    this.shop = shop.allowRepairs();
  }

  void unlogged(String statements) {
    shop.unlogged(statements);
  }

  /**
   * @param id followed by any query string
   */
  void put(String id, String json) {
    shop.search.put("/" + shop.index + "/_doc/" + id, json);
  }

  void update(String id, String json) {
    shop.search.post("/" + shop.index + "/_update/" + id, "{\"doc\": " + json + "}");
  }

  void delete(String id) {
    shop.search.delete("/" + shop.index + "/_doc/" + id);
  }

  JsonNode pass(boolean repair) {
    return shop.admin().reconcile(shop.index, repair);
  }

  /**
   * A report-only pass finds exactly this, a repairing one mends it, and the next finds nothing.
   * Gives the first report.
   */
  JsonNode assertFoundAndRepaired(long checked, long missing, long stale, long orphaned) {
    JsonNode report = pass(false);
    assertThat(Counts.of(report))
        .as(report::toString)
        .isEqualTo(new Counts(checked, missing, stale, orphaned, 0));
    assertThat(report.get("clean").asBoolean()).isFalse();
    assertThat(Counts.of(pass(true)))
        .isEqualTo(new Counts(checked, missing, stale, orphaned, missing + stale + orphaned));
    assertClean(checked);
    return report;
  }

  void assertClean(long checked) {
    JsonNode report = pass(false);
    assertThat(Counts.of(report)).as(report::toString).isEqualTo(new Counts(checked, 0, 0, 0, 0));
    assertThat(report.get("clean").asBoolean()).isTrue();
  }

  /** Each sample as "kind id fields". */
  static List<String> samples(JsonNode report) {
    return report
        .get("samples")
        .valueStream()
        .map(
            sample ->
                (sample.get("kind").asString()
                        + " "
                        + sample.get("id").asString()
                        + " "
                        + sample
                            .get("fields")
                            .valueStream()
                            .map(JsonNode::asString)
                            .collect(Collectors.joining(",")))
                    .strip())
        .toList();
  }
}
