package io.searchsync.ops.servers;

import io.searchsync.ops.process.Command;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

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
            Installer.conda(this, toString()).resolve("bin/" + this);
        case PROMTOOL -> Installer.once(this, Tool::unpackPromtool).resolve("usr/bin/promtool");
        case CHROMEDRIVER -> installChromium();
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

  /** conda-forge has no Chromium, and its many libraries must be installed as root. */
  private static Path installChromium() {
    if (!Installer.ROOT) {
      throw new IllegalStateException("Only root may install packages.");
    }
    Command.of("apt-get", "update", "-qq").check();
    Command.of("apt-get", "install", "-qq", "--no-install-recommends", "chromium-driver")
        .with(Map.of("DEBIAN_FRONTEND", "noninteractive"))
        .check();
    return Command.find(CHROMEDRIVER.toString()).orElseThrow();
  }
}
