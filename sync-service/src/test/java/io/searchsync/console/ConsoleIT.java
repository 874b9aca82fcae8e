package io.searchsync.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.driver.AdminClient;
import io.searchsync.ops.driver.HeldBulk;
import io.searchsync.ops.driver.SearchClient;
import io.searchsync.ops.driver.SearchProxy;
import io.searchsync.ops.driver.Service;
import io.searchsync.ops.samples.Numbers;
import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.Names;
import io.searchsync.ops.servers.ReadOnlyMode;
import io.searchsync.ops.servers.SharedServers;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import tools.jackson.databind.JsonNode;

/** The console in a real browser, on a real pipeline. */
@Tag("once")
class ConsoleIT {
  private static final String MARKUP = "<img src=x class=planted><b class=planted>loud</b>";
  private static final String DEFINITION =
      """
      table: goods
      settings: {number_of_replicas: 0}
      fields:
        title: {mapping: {type: text}}
        price:
        weight: {mapping: {type: integer}}
      """;

  private final Database shop = SharedServers.mysql().createDatabase();
  private final SearchClient search = new SearchClient(SharedServers.search());
  private final SearchProxy proxy = new SearchProxy(SharedServers.search());
  private final Service service = new Service(shop, SharedServers.search()).through(proxy);
  private final AdminClient admin = service.admin();
  private final String index = Names.unique("goods");
  private Browser browser;

  @BeforeEach
  void start() {
    shop.execute(
        """
        CREATE TABLE goods (id INT PRIMARY KEY, title VARCHAR(99), price INT, weight VARCHAR(99));
        INSERT goods SELECT n, CONCAT(ELT(1 + n % 3, 'Travel kettle', 'Studio headphones', 'Desk lamp'), ' M', n), 20, '500'
        FROM\s"""
            + Numbers.table(900));
    service.start();
    browser = new Browser(service.url());
  }

  @AfterEach
  void stop() {
    if (browser != null) {
      browser.close();
    }
    service.close();
    proxy.close();
    shop.close();
  }

  /** One test, since each step starts from where the last one ended. */
  @Test
  void operatorRunsAnIndexFromTheConsole() {
    List<Runnable> steps =
        List.of(
            this::onlyTheRightTokenSignsIn,
            this::overviewFollowsThePipeline,
            this::pausingAsksFirstAndWorksByKeyboard,
            this::searchAndInspectorShowMarkupAsText,
            this::driftIsMappedInspectedAndRepaired,
            this::deadLettersAreGroupedReplayedAndDiscarded,
            this::generationIsBuiltSwitchedToAndRolledBack,
            this::definitionIsPlannedBeforeItIsApplied,
            this::slowReindexShowsTimeLeftAndIsCancelled,
            this::stalledStageIsMarkedWithItsReason);
    for (Runnable step : steps) {
      step.run();
      assertThat(browser.count(".planted")).as("elements made of row data").isZero();
      assertThat(browser.complaints()).isEmpty();
    }
    slowServiceShowsLoadingAndAbsentOneOldData(); // The browser complains from here on.
  }

  private void onlyTheRightTokenSignsIn() {
    browser.open("");
    browser.type("[name=token]", "not the token", Keys.ENTER);
    browser.see("That token is not right.");
    browser.review("sign-in");
    assertThat(browser.complaints()).singleElement().asString().contains("401");

    browser.type("[name=token]", service.token(), Keys.ENTER);
    browser.see("No index yet");
    browser.review("empty");

    browser.click("Sign out");
    browser.reload();
    browser.type("[name=token]", service.token(), Keys.ENTER);
    browser.see("No index yet");
  }

  private void overviewFollowsThePipeline() {
    admin.awaitSuccess(admin.putDefinition(index, DEFINITION));
    browser.seeIn("[aria-label=Indices]", index, "live", "900", "clean");

    browser.await(
        "a rate of writes",
        () -> {
          shop.execute("UPDATE goods SET price = price + 1 WHERE id > 890");
          return browser.text("[aria-label=Writer] strong").matches("[1-9].*/s");
        });
    assertThat(browser.count(".chart canvas")).isEqualTo(2);
    browser.review("overview");

    browser.click("Use the dark theme");
    browser.reload();
    browser.see(index);
    assertThat(browser.script("return getComputedStyle(document.body).colorScheme"))
        .isEqualTo("dark");
    browser.click("Use the light theme");
  }

  private void pausingAsksFirstAndWorksByKeyboard() {
    browser.open("");
    browser.click(index);
    browser.seeIn(
        "[aria-label='MySQL servers']",
        ":" + shop.source().port(),
        ReadOnlyMode.ON ? "replica" : "primary");
    browser.click("Pause");
    browser.seeIn("dialog", "Pause " + index + "?");
    browser.review("confirmation");
    browser.press(Keys.ESCAPE);
    browser.await("the dialog to close", () -> browser.count("dialog") == 0);
    assertThat(admin.status(index).path("state").asString()).isEqualTo("live");

    browser.press(Keys.ENTER);
    browser.seeIn("dialog", "Pause");
    browser.press(Keys.TAB, Keys.ENTER);
    admin.awaitState(index, "paused");

    browser.click("Resume");
    admin.awaitState(index, "live");
  }

  private void searchAndInspectorShowMarkupAsText() {
    shop.execute("UPDATE goods SET title = ? WHERE id = 5", MARKUP);
    admin.sync(index);
    open("documents");
    browser.see("900 hits", "No document chosen");
    browser.click("Next");
    browser.click("Previous");

    browser.type("[name=q]", "loud", Keys.ENTER);
    browser.seeIn("[aria-label=Search]", "1 hit", MARKUP);
    browser.type("[name=id]", "5", Keys.ENTER);
    browser.seeIn("[aria-label=Inspector]", "equal", MARKUP);
    browser.review("documents");

    browser.type("[name=q]", "zebra", Keys.ENTER);
    browser.see("No hits");
  }

  private void driftIsMappedInspectedAndRepaired() {
    shop.unlogged(
        """
        UPDATE goods SET price = 99 WHERE id IN (70, 71, 72, 640);
        DELETE FROM goods WHERE id = 400""");
    open("drift");
    browser.click("Compare only");
    browser.see("5 documents wrong");
    assertThat(browser.count(".drift-map li")).isGreaterThanOrEqualTo(3);
    browser.review("drift");

    browser.click("640");
    browser.seeIn(".differs", "price", "99", "20");
    assertThat(browser.count(".differs")).isOne();
    browser.review("inspector");

    open("drift");
    browser.confirm("Compare and repair", "Repair " + index + "?");
    browser.see("5 documents repaired");
    admin.sync(index);
    assertThat(search.document(index, "400")).isEmpty();
    assertThat(search.sources(index).get("640").path("price").asInt()).isEqualTo(99);
  }

  private void deadLettersAreGroupedReplayedAndDiscarded() {
    browser.open("dead-letters");
    browser.see("No dead letters");
    shop.execute("UPDATE goods SET weight = ? WHERE id IN (11, 12, 13)", MARKUP);
    browser.see("3 documents of " + index);
    browser.click("Documents");
    browser.seeIn("details", "11", "12", "13", "<img src=x class=planted>");
    browser.review("dead-letters");

    shop.unlogged("UPDATE goods SET weight = '7' WHERE id = 11");
    browser.click("Replay");
    browser.see("2 documents of " + index);
    admin.sync(index);
    assertThat(search.sources(index).get("11").path("weight").asString()).isEqualTo("7");

    admin.reconcile(index, false);
    open("drift");
    browser.see("clean but for 2 dead letters");

    browser.open("dead-letters");
    browser.confirm("Discard", "Discard 2 dead letters?");
    browser.see("No dead letters");
    assertThat(admin.get("/api/dead-letters")).isEmpty();
    shop.execute("UPDATE goods SET weight = '500' WHERE id IN (12, 13)");
    admin.sync(index);
  }

  private void generationIsBuiltSwitchedToAndRolledBack() {
    List<String> first = search.indicesBehind(index);
    open("status");
    HeldBulk held = proxy.holdNextBulk();
    browser.confirm("Build only", "Rebuild " + index + "?");
    held.awaitArrival();
    browser.seeIn("[aria-label=Running]", "reindex", "load", "of about");
    browser.review("reindexing");
    held.release();
    awaitJobs();

    // The last verification is the serving generation's, whichever was verified last.
    browser.reload();
    browser.see("clean but for 2 dead letters");

    browser.confirm("Switch", "Switch to generation");
    service.await("the switch", () -> !search.indicesBehind(index).equals(first));
    awaitJobs();
    browser.await("the new generation's verification", () -> browser.count("a.toned.good") == 1);
    browser.seeIn("[aria-label=Generations]", "previous");
    browser.review("generations");

    browser.confirm("Roll back", "Roll back to generation");
    service.await("the rollback", () -> search.indicesBehind(index).equals(first));
    awaitJobs();
    browser.see("clean but for 2 dead letters");
  }

  private void definitionIsPlannedBeforeItIsApplied() {
    open("definition");
    browser.type("textarea", "{table: goods, fields: [titel]}");
    browser.click("Plan");
    browser.seeIn("[role=alert]", "titel");
    assertThat(browser.complaints()).singleElement().asString().contains("Failed to load");

    browser.type("textarea", DEFINITION + "  id:\n");
    browser.click("Plan");
    browser.seeIn("[aria-label=Plan]", "A new generation", "fields.id");
    browser.review("definition");
    browser.confirm("Apply", "Apply this definition");

    service.await("the new field", () -> search.sources(index).get("1").has("id"));
    awaitJobs();

    browser.type("textarea", DEFINITION + "  id:\n  twice: {sql: 2 * id}\n");
    browser.click("Plan");
    browser.confirm("Apply in place", "cannot be rolled back");
    service.await("the field to be filled in", () -> search.sources(index).get("1").has("twice"));
    awaitJobs();
  }

  private void slowReindexShowsTimeLeftAndIsCancelled() {
    JsonNode job = admin.post("/api/indices/" + index + "/reindex?rate=5");
    browser.seeIn("[aria-label=Running]", " left");
    browser.confirm("Cancel job", "Cancel the reindex job?");

    assertThat(admin.awaitJob(job).path("state").asString()).isEqualTo("cancelled");
  }

  private void stalledStageIsMarkedWithItsReason() {
    browser.open("");
    proxy.answerAll(503);
    browser.seeIn(".stage[aria-label=Elasticsearch]", "stalled");
    browser.seeIn("[aria-label=Pipeline] [role=alert]", index, "503");
    browser.review("stalled");

    proxy.restore();
    browser.see("keeping up");
  }

  private void slowServiceShowsLoadingAndAbsentOneOldData() {
    open("status");
    browser.see("Generations");
    service.freeze();
    browser.click("Drift");
    browser.see("Loading…");
    browser.review("loading");
    service.thaw();
    browser.see("Past passes");

    service.kill();
    browser.see("searchsync does not answer", "out of date");
    browser.review("unreachable");
    assertThat(browser.complaints()).isNotEmpty().allMatch(line -> line.contains("net::ERR_"));
  }

  private void awaitJobs() {
    service.await("all jobs to end", () -> admin.status(index).path("jobs").isEmpty());
  }

  private void open(String page) {
    browser.open(page + "?index=" + index);
  }
}
