package io.searchsync.ops.servers;

import static io.searchsync.ops.process.Await.unchecked;

import io.searchsync.ops.process.Command;
import io.searchsync.ops.process.Scratch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A program that tests need beside the servers: the one on the PATH, or else installed once. */
public enum Tool {
  ACTIONLINT,
  CHROMEDRIVER,
  DOCKER_COMPOSE,
  KUSTOMIZE,
  PROMETHEUS,
  PROMTOOL;

  public Path path() {
    return Command.find(toString()).orElseGet(this::install);
  }

  /** Whether promtool is there or can be had: it is the one tool that conda-forge lacks. */
  public static boolean hasPromtool() {
    return Command.find(PROMTOOL.toString()).isPresent() || hasApt() || ContainerHost.isAvailable();
  }

  private static boolean hasApt() {
    return Command.find("apt-get").isPresent();
  }

  public Command command(String... arguments) {
    var words = new ArrayList<>(List.of(path().toString()));
    words.addAll(List.of(arguments));
    return Command.of(words);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private Path install() {
    try {
      return switch (this) {
        case ACTIONLINT, DOCKER_COMPOSE, KUSTOMIZE, PROMETHEUS ->
            Installer.conda(toString(), toString()).resolve("bin/" + this);
        case PROMTOOL ->
            Installer.once(toString(), hasApt() ? Tool::unpackPromtool : Tool::wrapPromtool)
                .resolve("usr/bin/promtool");
        case CHROMEDRIVER -> Installer.apt(toString(), "chromium-driver");
      };
    } catch (RuntimeException e) {
      throw new IllegalStateException(
          "The tests need %s, and could not install it. %s".formatted(this, cure()), e);
    }
  }

  private String cure() {
    return switch (this) {
      case CHROMEDRIVER -> "Install Chromium with its driver: sudo apt-get install chromium-driver";
      case PROMTOOL -> "It comes with Prometheus. Put it on the PATH.";
      default -> "Put it on the PATH, or install micromamba or conda.";
    };
  }

  /**
   * conda-forge's Prometheus lacks it, and installing Debian's would start a server. The package
   * lists are fetched into the folder, so this needs no root.
   */
  private static void unpackPromtool(Path folder) {
    String script =
        """
        mkdir -p "$1/apt/lists/partial" && cd "$1/apt"
        own="-o Dir::State::Lists=$PWD/lists -o Dir::Cache=$PWD -o APT::Sandbox::User=$(id -un)"
        apt-get -qq $own update
        # Newer distributions give promtool a package of its own.
        apt-get -qq $own download promtool || apt-get -qq $own download prometheus
        dpkg -x ./*.deb .. && cd .. && rm -r apt && test -x usr/bin/promtool
        """;
    Command.of("sh", "-c", script, "sh", folder.toString()).check();
  }

  /**
   * A script that runs the one in Prometheus's image, where it sees the folder of its last
   * argument.
   */
  private static void wrapPromtool(Path folder) {
    Path bin = unchecked(() -> Files.createDirectories(folder.resolve("usr/bin")));
    Path script =
        Scratch.write(
            bin.resolve("promtool"),
            """
        #!/bin/sh
        for file; do folder=$(dirname "$file"); done
        exec docker run --rm --volume "$folder:$folder:ro" --entrypoint promtool prom/prometheus:v3.5.0 "$@"
        """);
    Command.of("chmod", "a+x", script.toString()).check();
  }
}
