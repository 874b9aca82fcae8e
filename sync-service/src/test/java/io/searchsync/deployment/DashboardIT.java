package io.searchsync.deployment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.searchsync.ops.driver.Checkout;
import io.searchsync.ops.driver.RestClient;
import io.searchsync.ops.process.Await;
import io.searchsync.scenario.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import tools.jackson.databind.JsonNode;

/** The dashboard, the alerts and their manual, against a real Prometheus scraping the service. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("once")
class DashboardIT {
  private static final Pattern METRIC = Pattern.compile("searchsync_[a-z_]+");

  private final Scenario shop = new Scenario();
  private Prometheus prometheus;

  @BeforeAll
  void scrapeAnIndex() {
    prometheus = new Prometheus(shop.service);
    shop.sql("CREATE TABLE $goods (id INT PRIMARY KEY, price INT); INSERT $goods VALUES (1, 1)");
    shop.define("{table: $goods, fields: [id, price]}");
    shop.admin().reconcile(shop.index, true);
  }

  @AfterAll
  void stop() {
    prometheus.close();
    shop.close();
  }

  @Test
  void everyPanelHasData() throws IOException {
    JsonNode dashboard = RestClient.JSON.readTree(read("ops/grafana/searchsync.json"));
    List<String> queries =
        dashboard.findValuesAsString("expr").stream()
            .map(query -> query.replace("$job", "searchsync"))
            .map(query -> query.replace("$index", shop.index))
            .map(query -> query.replace("$__rate_interval", "1m"))
            .toList();

    assertThat(queries).hasSizeGreaterThan(20);
    awaitData(queries);
  }

  @Test
  void alertsAreLoadedAndUseMetricsThatExist() throws IOException {
    awaitData(metricsIn(read("ops/prometheus/alerts.yml")));

    await()
        .atMost(Await.PATIENCE)
        .untilAsserted(
            () ->
                assertThat(prometheus.api("rules").findValuesAsString("health"))
                    .isNotEmpty()
                    .containsOnly("ok"));
  }

  @Test
  void alertsLinkToHeadingsOfTheRunbook() throws IOException {
    List<String> anchors =
        read("docs/runbook.md")
            .lines()
            .filter(line -> line.startsWith("#"))
            .map(line -> line.replaceFirst("#+ ", "").replace(' ', '-').toLowerCase(Locale.ROOT))
            .map(anchor -> "docs/runbook.md#" + anchor)
            .toList();

    assertThat(prometheus.api("rules").at("/groups/0/rules"))
        .extracting(rule -> rule.at("/annotations/runbook_url").asString())
        .isNotEmpty()
        .isSubsetOf(anchors);
  }

  @Test
  void manualListsExactlyTheMetricsThatExist() throws IOException {
    List<String> listed = metricsIn(read("docs/monitoring.md"));

    await()
        .atMost(Await.PATIENCE)
        .untilAsserted(
            () ->
                assertThat(
                        metricsIn(
                            prometheus
                                .api("label/__name__/values")
                                .toString()
                                .replaceAll("_seconds_(bucket|count|sum|max)", "_seconds")))
                    .containsExactlyInAnyOrderElementsOf(listed));
  }

  /** Keeps changes flowing, since a rate needs them between two scrapes. */
  private void awaitData(List<String> queries) {
    var empty = new ArrayList<>(queries);
    Await.until(
        () -> "data for " + empty,
        Await.PATIENCE,
        () -> {
          shop.sql("UPDATE $goods SET price = price + 1");
          shop.sync();
          empty.removeIf(prometheus::hasData);
          return empty.isEmpty();
        });
  }

  private static List<String> metricsIn(String text) {
    return METRIC.matcher(text).results().map(MatchResult::group).distinct().toList();
  }

  private static String read(String file) throws IOException {
    return Files.readString(Checkout.resolve(file));
  }
}
