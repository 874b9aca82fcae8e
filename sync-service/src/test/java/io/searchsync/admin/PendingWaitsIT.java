package io.searchsync.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.servers.SharedServers;
import io.searchsync.scenario.Scenario;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** More waits than the server has threads. */
@Tag("once")
class PendingWaitsIT {
  @Test
  void theyLeaveThePortOpenAndTheSurplusIsTurnedAway() {
    try (var shop =
        new Scenario(OperatedService.DATABASE, OperatedService.service(), SharedServers.search())) {
      shop.sql(
          "CREATE TABLE $goods (id INT PRIMARY KEY, price INT); INSERT INTO $goods VALUES (1, 1)");
      shop.define("{table: $goods, fields: [price]}");
      shop.admin().post(shop.path("/pause"));
      shop.sql("UPDATE $goods SET price = 2");

      HttpClient http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
      HttpRequest wait =
          HttpRequest.newBuilder(URI.create(shop.service.url() + shop.path("/wait?timeout=50s")))
              .header("Authorization", "Bearer " + OperatedService.READ_ONLY_TOKEN)
              .POST(HttpRequest.BodyPublishers.noBody())
              .build();
      List<CompletableFuture<HttpResponse<String>>> calls =
          Stream.generate(() -> http.sendAsync(wait, HttpResponse.BodyHandlers.ofString()))
              .limit(260)
              .toList();
      shop.service.await(
          "the surplus to be answered",
          () -> calls.stream().filter(CompletableFuture::isDone).count() >= 4);
      shop.admin().get("/actuator/health/liveness");
      shop.admin().post(shop.path("/resume"));

      List<Integer> statuses = calls.stream().map(call -> call.join().statusCode()).toList();
      assertThat(statuses).containsOnly(200, 429).filteredOn(status -> status == 429).hasSize(4);
      assertThat(shop.value("1", "/price")).isEqualTo("2");
      shop.sync();
    }
  }
}
