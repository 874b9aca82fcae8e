package io.searchsync.ops.deployment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.searchsync.ops.driver.Checkout;
import io.searchsync.ops.driver.RestClient;
import io.searchsync.ops.servers.Tool;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The deployment files, as far as their own tools can judge them without an engine. */
class DeploymentFilesTest {
  @Test
  void alertsFireWhenTheyShouldAndNotBefore() {
    assumeTrue(Tool.hasPromtool(), "promtool comes with Prometheus. Put it on the PATH.");
    String cases = file("ops/prometheus/alerts-test.yml");

    assertThat(Tool.PROMTOOL.command("test", "rules", cases).check()).contains("SUCCESS");
  }

  @Test
  void composeServicesArePinnedCheckedAndOnLoopback() {
    String model =
        Tool.DOCKER_COMPOSE
            .command("--file", file("docker-compose.yml"), "config", "--format", "json")
            .check();
    JsonNode services = RestClient.JSON.readTree(model).path("services");

    assertThat(services.propertyNames())
        .containsExactlyInAnyOrder(
            "mysql", "kafka", "elasticsearch", "searchsync", "prometheus", "grafana");
    for (JsonNode service : services) {
      if (service.has("build")) {
        assertThat(Checkout.resolve(service.at("/build/dockerfile").asString()))
            .content()
            .contains("\nHEALTHCHECK ", "\nUSER ");
      } else {
        assertThat(service.path("image").asString()).matches(".+:v?\\d+\\.\\d+\\.\\d+");
        assertThat(service.at("/healthcheck/test")).isNotEmpty();
      }
      for (JsonNode port : service.path("ports")) {
        assertThat(port.path("host_ip").asString()).isEqualTo("127.0.0.1");
      }
      for (JsonNode volume : service.path("volumes")) {
        if (volume.path("type").asString().equals("bind")) {
          assertThat(Path.of(volume.path("source").asString())).exists();
        }
      }
    }
  }

  @Test
  void kubernetesPodsMountTheGeneratedConfigMaps() {
    String manifests = Tool.KUSTOMIZE.command("build", file("ops/kubernetes")).check();

    assertThat(manifests)
        .containsPattern("configMap:\\s+name: searchsync-config-\\w+")
        .containsPattern("configMap:\\s+name: searchsync-indices-\\w+")
        .contains("image: registry.example.com/searchsync:");
  }

  @Test
  void workflowIsValid() {
    var result = Tool.ACTIONLINT.command(file(".github/workflows/verify.yml")).run();

    assertThat(result.exitCode()).as(result.output()).isZero();
  }

  private static String file(String relative) {
    return Checkout.resolve(relative).toString();
  }
}
