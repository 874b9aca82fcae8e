package io.searchsync.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a new generation is built. */
final class BuildFlags {
  enum Switch {
    AUTO,
    MANUAL
  }

  @Option(
      names = "--switch",
      paramLabel = "auto|manual",
      description = "With manual, the alias stays until `searchsync switch`.")
  @Nullable Switch switching;

  @Option(
      names = "--take-over",
      description =
          "Takes the name from an alias or index that searchsync did not create. An index of that name is deleted.")
  boolean takeOver;

  @Option(
      names = "--rate",
      paramLabel = "N",
      description = "Documents a second. Default: no limit.")
  @Nullable Integer rate;

  Route addTo(Route route) {
    return route
        .with("switch", switching == Switch.MANUAL ? "manual" : null)
        .with("takeOver", takeOver ? true : null)
        .with("rate", rate);
  }
}
