package io.searchsync.trial;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.searchsync.base.Json;
import io.searchsync.config.ConfigFile;
import io.searchsync.ops.driver.SearchClient;
import io.searchsync.ops.servers.Names;
import io.searchsync.ops.servers.SharedServers;
import io.searchsync.scenario.SharedService;
import io.searchsync.search.Leftovers;
import io.searchsync.search.SearchCluster;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The service's rounds, run here without the rest between them. */
class LeftoversIT {
  private final SearchClient search = new SearchClient(SharedServers.search());

  @Test
  void aScratchIndexThatOutlastsARoundIsDroppedAndNoOtherIndex() throws IOException {
    String left = Names.unique("left") + Leftovers.SUFFIX;
    String theirs = Names.unique("theirs") + Leftovers.SUFFIX;
    search.put("/" + theirs, "{}");
    search.put(
        "/" + left,
        "{\"settings\": {\"hidden\": true}, \"mappings\": %s}"
            .formatted(Leftovers.marked(Json.object())));
    try (var cluster =
        new SearchCluster(ConfigFile.read(SharedService.service().configFile(), Map.of()))) {
      var leftovers = new Leftovers(cluster);
      leftovers.run();
      assertThat(search.exists(left)).isTrue();
      leftovers.run();
      assertThat(search.exists(left)).isFalse();

      assertThatThrownBy(() -> Leftovers.awaitGone(cluster, theirs))
          .hasMessageContaining("did not create");
      assertThat(search.exists(theirs)).isTrue();
    } finally {
      search.delete("/" + theirs);
    }
  }
}
