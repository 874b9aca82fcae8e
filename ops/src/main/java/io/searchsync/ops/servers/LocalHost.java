package io.searchsync.ops.servers;

import io.searchsync.ops.process.Child;
import io.searchsync.ops.process.Scratch;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A server as a local process, with all its files in one folder. */
final class LocalHost implements Host {
  private final Path folder;
  private final List<String> command;
  private final Map<String, String> environment;
  private @Nullable Child child;

  LocalHost(Path folder, List<String> command, Map<String, String> environment) {
    this.folder = folder;
    this.command = command;
    this.environment = environment;
  }

  @Override
  public void start() {
    child = new Child(command, environment, folder.resolve("server.log"));
  }

  @Override
  public void stop() {
    child().terminate();
  }

  @Override
  public void kill() {
    child().kill();
  }

  @Override
  public boolean isAlive() {
    return child().isAlive();
  }

  @Override
  public String logTail() {
    return child().logTail();
  }

  @Override
  public Optional<ProcessHandle> process() {
    ProcessHandle started = child().handle(); // It may be only a launcher.
    return Stream.concat(Stream.of(started), started.descendants())
        .max(
            Comparator.comparing(
                process -> process.info().totalCpuDuration().orElse(Duration.ZERO)));
  }

  @Override
  public void remove() {
    kill();
    Scratch.delete(folder);
  }

  private Child child() {
    return Objects.requireNonNull(child, "The server was never started");
  }
}
