package io.searchsync.cli;

import io.searchsync.config.ConfigFile;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** The option that every command takes. */
final class ConfigOption {
  @Option(
      names = {"-c", "--config"},
      paramLabel = "FILE",
      defaultValue = "${env:SEARCHSYNC_CONFIG:-searchsync.yml}",
      description = "The config file. Default: $SEARCHSYNC_CONFIG, or searchsync.yml.")
  Path path;

  ConfigFile load() {
    return new ConfigFile(path);
  }
}
