package io.searchsync.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.driver.Release;
import io.searchsync.ops.driver.RestClient;
import io.searchsync.ops.driver.SearchClient;
import io.searchsync.ops.driver.Service;
import io.searchsync.ops.process.Await;
import io.searchsync.ops.process.Child;
import io.searchsync.ops.process.Command;
import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.Names;
import io.searchsync.ops.servers.SharedServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The release archive, unpacked outside the source tree and run through its launcher. */
@Tag("once")
class ReleaseIT {
  private static final Pattern LINK = Pattern.compile("]\\((?!\\w+:|#)([^)#]+)");
  private static final Release RELEASE = Release.unpack();

  @Test
  void everyLinkOfTheManualLeadsToAFileOfTheArchive() throws IOException {
    var targets = new HashSet<Path>();
    try (Stream<Path> files = Files.walk(RELEASE.home())) {
      for (Path page : files.filter(file -> file.toString().endsWith(".md")).toList()) {
        LINK.matcher(Files.readString(page))
            .results()
            .forEach(link -> targets.add(page.resolveSibling(link.group(1)).normalize()));
      }
    }
    assertThat(targets)
        .contains(RELEASE.home().resolve("docs/searchsync-definition.schema.json"))
        .allSatisfy(target -> assertThat(target).exists());
  }

  @Test
  void unpackedArchiveKeepsAnIndexInSyncAndLogsJson(@TempDir Path temporary) throws IOException {
    String launcher =
        Files.createSymbolicLink(temporary.resolve("searchsync"), RELEASE.launcher()).toString();

    try (Database shop = SharedServers.mysql().createDatabase();
        var setUp = new Service(shop, SharedServers.search())) {
      String index = Names.unique("goods");
      shop.execute("CREATE TABLE goods (id INT PRIMARY KEY); INSERT goods VALUES (1), (2)");
      setUp
          .define(index, "{table: goods, fields: [id]}")
          .set("logging.structured.format.console", "ecs");
      Path cache = temporary.resolve("class cache");
      var environment =
          Map.of(
              "SEARCHSYNC_CONFIG", setUp.configFile().toString(),
              "XDG_CACHE_HOME", cache.toString(),
              "JAVA_OPTS", "-XX:TieredStopAtLevel=1");
      Command wait = Command.of(launcher, "wait", index, "--timeout", "3m").with(environment);

      var service = new Child(List.of(launcher, "run"), environment, temporary.resolve("log"));
      try {
        Await.until(service::logTail, Await.PATIENCE, () -> service.log().contains("now serves"));
        wait.check();
        shop.execute("DELETE FROM goods WHERE id = 1; INSERT goods VALUES (3)");
        Path loaded = temporary.resolve("loaded");
        var tracing = new HashMap<>(environment);
        tracing.put("JAVA_OPTS", "-Xlog:class+load:file=" + loaded);
        wait.with(tracing).check();

        assertThat(new SearchClient(SharedServers.search()).ids(index))
            .containsExactlyInAnyOrder("2", "3");
        assertThat(Files.readAllLines(loaded))
            .filteredOn(line -> line.contains(" io.searchsync.cli.Main "))
            .singleElement()
            .asString()
            .contains("source: shared objects file");
        if (Runtime.getRuntime().availableProcessors() <= 2) {
          assertThat(
                  Command.of(
                          Child.jdkTool("jcmd"),
                          Long.toString(service.handle().pid()),
                          "Compiler.directives_print")
                      .check())
              .contains("JsonBuffer");
        }
        assertThat(service.terminate()).isIn(0, 143);
        assertThat(service.log().lines().map(RestClient.JSON::readTree))
            .allMatch(line -> line.has("@timestamp") && line.at("/log/level").isString())
            .extracting(line -> line.path("message").asString())
            .endsWith("Stopped");
      } finally {
        service.kill();
      }
    }
  }
}
