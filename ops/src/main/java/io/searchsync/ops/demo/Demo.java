package io.searchsync.ops.demo;

import io.searchsync.ops.driver.Checkout;
import io.searchsync.ops.driver.Service;
import io.searchsync.ops.process.Await;
import io.searchsync.ops.process.Child;
import io.searchsync.ops.process.Loopback;
import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.MySqlServer;
import io.searchsync.ops.servers.MySqlVersion;
import io.searchsync.ops.servers.SearchServer;
import io.searchsync.ops.servers.SearchVersion;
import io.searchsync.ops.servers.Tuning;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Runs the service on the sample shop until it is interrupted. Its children end with it. */
public final class Demo {
  private static final int USUAL_PORT = 8080;

  private Demo() {}

  public static void main(String[] arguments) {
    try {
      run();
    } catch (IllegalStateException | IllegalArgumentException e) {
      System.err.println(e.getMessage());
      System.exit(1);
    }
  }

  private static void run() {
    System.out.println(
        "Starting " + MySqlVersion.selected() + " and " + SearchVersion.selected() + " ...");
    var starting =
        CompletableFuture.supplyAsync(
            () -> SearchServer.launch(SearchVersion.selected(), Tuning.REAL, Map.of()));
    MySqlServer mysql = MySqlServer.launch(MySqlVersion.selected(), Tuning.REAL, List.of());
    Database shop = mysql.createDatabase("shop");
    shop.execute(read("shop.sql"));
    SearchServer search = Await.result(starting);

    System.out.println("Starting searchsync and loading the index ...");
    var service = new Service(shop, search, Tuning.REAL).define("goods", read("indices/goods.yml"));
    if (Loopback.isFree(USUAL_PORT)) {
      service.set("server.port", USUAL_PORT);
    }
    service.start().admin().sync("goods");
    printGuide(service, mysql, search);

    service.process().onExit().join();
    throw new IllegalStateException("searchsync has stopped. Its log is " + service.logFile());
  }

  private static void printGuide(Service service, MySqlServer mysql, SearchServer search) {
    System.out.printf(
        """

        searchsync keeps the index "goods" equal to the sample shop, which changes a little every second.

          Console  %1$s
          Token    %2$s
          Log      %3$s

        In another terminal:

          shop() { %4$s shop -e "$1"; }
          searchsync() { %5$s -jar %6$s "$@" --config %7$s; }

          # Change a row, and see the document follow.
          shop "UPDATE goods SET price = 9.99 WHERE id = 1"
          curl '%8$s/goods/_doc/1?pretty'

          # Rename the brand of some 700 goods, or delete a tag and let the foreign key cascade.
          shop "UPDATE brands SET name = 'Southpine' WHERE id = 1; DELETE FROM tags WHERE name = 'gift'"

          # Damage the index, and have searchsync find and repair it.
          curl -X DELETE '%8$s/goods/_doc/2'
          searchsync reconcile goods

          # Rebuild the index while it serves searches.
          searchsync reindex goods

        Ctrl-C stops everything and deletes the data.
        """,
        service.url(),
        service.token(),
        service.logFile(),
        mysql.clientCommand(),
        Child.java(),
        Checkout.serviceJar(),
        service.configFile(),
        search.url());
  }

  private static String read(String file) {
    return Await.unchecked(() -> Files.readString(Checkout.resolve("ops/sample-shop/" + file)));
  }
}
