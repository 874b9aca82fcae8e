package io.searchsync.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.config.ConfigFile;
import io.searchsync.ops.driver.Checkout;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The config files of the container deployments, under the variables that they are given. */
class ShippedConfigTest {
  @ParameterizedTest
  @ValueSource(strings = {"compose", "kubernetes"})
  void settingsAreAccepted(String folder) {
    var config =
        ConfigFile.read(
            Checkout.resolve("ops/" + folder + "/searchsync.yml"),
            Map.of(
                "SEARCHSYNC_CONFIG", "/etc/searchsync/searchsync.yml",
                "SEARCHSYNC_DATADIR", "/var/lib/searchsync",
                "MYSQL_PASSWORD", "for-mysql",
                "ADMIN_TOKEN", "a-token-for-the-admin",
                "METRICS_TOKEN", "sample-shop-metrics"));

    assertThat(config.settings().kafka().bootstrapServers()).containsExactly("kafka:9092");
    assertThat(config.dataDir()).isEqualTo(Path.of("/var/lib/searchsync"));
  }
}
