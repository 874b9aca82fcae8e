package io.searchsync.cli;

import io.searchsync.config.ConfigFile;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** What every command has: the config file and the terminal. */
@Command(footerHeading = "%nExamples:%n", sortOptions = false)
abstract class BaseCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  /** Returns the exit code. */
  abstract int run() throws Exception;

  @Override
  public final Integer call() throws Exception {
    silenceLibraries();
    return run();
  }

  /** Commands speak for themselves, and are spared the time that Logback takes to start. */
  void silenceLibraries() {
    System.setProperty("slf4j.provider", "org.slf4j.helpers.NOP_FallbackServiceProvider");
    System.setProperty("slf4j.internal.verbosity", "WARN");
  }

  final Map<String, String> environment() {
    return root().environment;
  }

  final Terminal terminal() {
    return root().terminal;
  }

  final Path configPath() {
    Path named = root().config;
    return named != null
        ? named
        : Path.of(environment().getOrDefault("SEARCHSYNC_CONFIG", "searchsync.yml"));
  }

  final boolean configNamed() {
    return root().config != null;
  }

  final ConfigFile loadConfig() {
    return ConfigFile.read(configPath(), environment());
  }

  final void requireCall(boolean right, String otherwise) {
    if (!right) {
      throw new ParameterException(spec.commandLine(), otherwise);
    }
  }

  private Main root() {
    return (Main) spec.root().userObject();
  }
}
