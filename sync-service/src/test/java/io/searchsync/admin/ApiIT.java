package io.searchsync.admin;

import static io.searchsync.admin.Shop.assertProblem;
import static io.searchsync.ops.driver.RestClient.encode;
import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.driver.AdminClient;
import io.searchsync.ops.driver.Reply;
import io.searchsync.ops.driver.Service;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What all calls share, and the small ones. */
class ApiIT {
  @AutoClose
  private static final Shop shop =
      new Shop(25)
          .live(
              "{table: $goods, fields: {id: {}, title: {mapping: {type: text}}, code: {mapping: {type: keyword}}}}");

  private final AdminClient admin = shop.admin;
  private final Service service = shop.scenario.service;

  private Reply get(String path) {
    return admin.call("GET", path, null);
  }

  @Test
  void everyCallNeedsATokenAndEveryChangeTheAdminToken() {
    var calls = new ArrayList<>(List.of("GET /api/openapi.json", "GET /actuator/prometheus"));
    admin
        .get("/api/openapi.json")
        .path("paths")
        .properties()
        .forEach(
            path ->
                path.getValue()
                    .propertyNames()
                    .forEach(
                        method ->
                            calls.add(method.toUpperCase(Locale.ROOT) + " " + path.getKey())));
    assertThat(calls)
        .contains(
            "PUT /api/indices/{name}",
            "POST /api/indices/{name}/rollback",
            "PATCH /api/jobs/{id}",
            "DELETE /api/dead-letters");

    for (String call : calls) {
      String method = call.split(" ", 2)[0];
      String path = call.split(" ", 2)[1].replace("{name}", shop.index).replaceAll("\\{\\w+}", "1");
      assertProblem(admin.withToken(null).call(method, path, null), 401, "Authorization: Bearer");
      assertProblem(admin.withToken(service.token() + "x").call(method, path, null), 401, "wrong");
      Reply reader = admin.withToken(OperatedService.READ_ONLY_TOKEN).call(method, path, null);
      if (method.equals("GET") || path.endsWith("/wait")) {
        assertThat(reader.status()).as(call).isEqualTo(path.endsWith("/documents") ? 400 : 200);
      } else {
        assertProblem(reader, 403, "read-only");
      }
    }
    service.awaitLog(
        "POST " + shop.scenario.path("/rollback") + " from 127.0.0.1 as reader answered 403");
    assertThat(service.log()).doesNotContain(service.token(), OperatedService.READ_ONLY_TOKEN);
  }

  @Test
  void theOpenApiDocumentDescribesBodiesAsTheyAreSent() {
    JsonNode api = admin.get("/api/openapi.json");
    assertThat(
            api.path("paths")
                .path("/api/jobs")
                .at("/get/responses/200/content/application~1json/schema/type")
                .asString())
        .isEqualTo("array");
    JsonNode apply = api.path("paths").path("/api/indices/{name}").path("put");
    assertThat(apply.at("/requestBody/content").propertyNames())
        .containsExactly("application/yaml");
    JsonNode status = api.at("/components/schemas/IndexStatus/properties");
    assertThat(status.propertyNames())
        .containsExactlyInAnyOrderElementsOf(shop.scenario.status().propertyNames());
    assertThat(status.at("/state/enum")).contains(shop.scenario.status().path("state"));
  }

  @Test
  void theConsoleAndTheProbesNeedNoToken() {
    for (String path :
        List.of(
            "/",
            "/index.html",
            "/console/a.js",
            "/webjars/a.js",
            "/_static/a.js",
            "/actuator/health")) {
      Reply reply = admin.withToken(null).call("GET", path, null);
      assertThat(reply.status()).as(path).isIn(200, 404);
      assertThat(reply.header("Content-Security-Policy"))
          .startsWith("default-src 'none'; script-src 'self';");
    }
  }

  @Test
  void everyErrorIsAProblemThatNamesTheCure() {
    assertProblem(get("/api/indices/nothing"), 404, "nothing");
    assertProblem(get("/api/nothing"), 404, "/api/openapi.json");
    assertProblem(get("/api/jobs/999999"), 404, "GET /api/jobs");
    assertProblem(get("/api/jobs/x"), 400, "id must be a whole number");
    assertProblem(get("/api/jobs?state=done"), 400, "running, succeeded");
    assertProblem(get("/api/jobs?limit=1001"), 400, "between 1 and 1000");
    assertProblem(get("/api/dead-letters?after=x"), 400, "Link header");
    assertProblem(get(shop.scenario.path("/reindex")), 405, "POST");
    assertProblem(get(shop.scenario.path("/documents")), 400, "id");
    assertProblem(get(shop.scenario.path("/documents/a%2Fb")), 400, "?id=");
    assertProblem(get(shop.scenario.path("/documents/a;b")), 400, "?id=");
    assertProblem(shop.post("/reindex?switch=later"), 400, "auto, manual");
    assertProblem(shop.post("/reindex?rate=-1"), 400, "0 for no limit");
    assertProblem(shop.post("/switch"), 409, "switch=manual");
    assertProblem(shop.post("/rollback"), 409, "no previous generation");
    assertProblem(shop.put("?dryrun=true", Shop.TITLES), 400, "Did you mean dryRun?");
    assertProblem(shop.put("", "table: $goods\nfields: [titel]"), 400, "request body:2", "title");
    assertProblem(shop.put("", ""), 400, "request body");
    assertProblem(
        shop.put("", "table: $goods\nfields:\n  title: {mapping: {type: text, analyzer: none}}"),
        400,
        "request body:3",
        "none");
    assertProblem(
        admin.call("PUT", shop.scenario.path(""), "text/plain", new byte[] {(byte) 0xff}),
        400,
        "UTF-8");
    assertThat(shop.physicalIndices()).hasSize(1);
  }

  @Test
  void bodiesPastTheLimitAreRefused() {
    assertProblem(shop.put("", Shop.TITLES + " ".repeat(256 << 10)), 413, "262144 bytes");
    assertProblem(
        admin.call("POST", shop.scenario.path("/resync"), " ".repeat(9 << 20)), 413, "8 MB");
  }

  @Test
  void listsArePaged() {
    try (var other = new Shop(1).live(Shop.TITLES)) {
      List<JsonNode> pages = shop.pages("/api/indices?limit=1");
      assertThat(pages).allMatch(page -> page.size() == 1);
      assertThat(Shop.texts(pages, "name"))
          .contains(shop.index, other.index)
          .isSorted()
          .doesNotHaveDuplicates();

      var newestFirst = new ArrayList<String>();
      for (int i = 0; i < 3; i++) {
        newestFirst.add(
            0, admin.post(other.scenario.path("/resync"), "{\"ids\": [1]}").path("id").asString());
      }
      pages = shop.pages("/api/jobs?limit=2&kind=resync&index=" + other.index);
      assertThat(pages).hasSize(2);
      assertThat(Shop.texts(pages, "id")).isEqualTo(newestFirst);
    }
  }

  @Test
  void searchMatchesFiltersAndSorts() {
    assertThat(ids("q=7")).containsExactly("7");
    assertThat(ids("q=" + encode("\"7 OR title:* {"))).containsExactly("7");
    assertThat(ids("q=item&filter=code:12")).containsExactly("12");
    assertThat(ids("filter=id:3..5&sort=id:desc")).containsExactly("5", "4", "3");
    assertThat(search("q=item").path("total").isNull()).isTrue();
    assertThat(search("q=item&total=true").path("total").asInt()).isEqualTo(25);
    assertProblem(get(shop.scenario.path("/search?filter=cod:1")), 400, "Did you mean code?");
    assertProblem(get(shop.scenario.path("/search?filter=id:x")), 400, "suits its field");
    assertProblem(get(shop.scenario.path("/search?sort=title")), 400, "no order");
    assertProblem(get(shop.scenario.path("/search?after=x")), 400, "no cursor");
  }

  @Test
  void searchPagesThroughOneViewOfTheIndex() {
    try (var other = new Shop(25).live(Shop.TITLES)) {
      var pages = new ArrayList<JsonNode>();
      for (String after = ""; after != null; ) {
        JsonNode page = admin.get(other.scenario.path("/search?after=" + after));
        pages.add(page.path("hits"));
        after = page.path("next").stringValue(null);
        other.sql("DELETE FROM $goods");
        other.scenario.sync();
      }
      assertThat(pages).hasSize(3);
      assertThat(Shop.texts(pages, "id")).hasSize(25).doesNotHaveDuplicates();
    }
  }

  @Test
  void aPausedIndexKeepsItsChangesForLater() {
    try (var other = new Shop(2).live(Shop.TITLES)) {
      assertThat(other.post("/pause").json().path("state").asString()).isEqualTo("paused");
      other.sql("DELETE FROM $goods WHERE id = 1");
      shop.scenario.sync();
      assertProblem(other.post("/wait?timeout=1s"), 504, "paused");
      assertThat(other.search.ids(other.index)).containsExactly("1", "2");

      assertThat(other.post("/resume").json().path("state").asString()).isEqualTo("live");
      other.scenario.assertEquals(Shop.TITLES_SQL);
      service.awaitLog(
          "POST " + other.scenario.path("/pause") + " from 127.0.0.1 as admin answered 200");
    }
  }

  private JsonNode search(String query) {
    return admin.get(shop.scenario.path("/search?" + query));
  }

  private List<String> ids(String query) {
    return Shop.texts(List.of(search(query).path("hits")), "id");
  }
}
