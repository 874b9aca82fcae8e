package io.searchsync.ops.process;

import static io.searchsync.ops.process.Await.unchecked;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** A command that runs to its end. */
public record Command(List<String> words, Map<String, String> environment, Path folder) {
  private static final int LIMIT_MINUTES = 15;

  /** What a command left behind. */
  public record Result(int exitCode, String out, String err) {
    /** Standard output, then standard error. */
    public String output() {
      return out + err;
    }
  }

  public static Command of(String... words) {
    return of(List.of(words));
  }

  public static Command of(List<String> words) {
    return new Command(words, Map.of(), Scratch.root());
  }

  /** Finds a program on the PATH, or where Debian keeps servers. */
  public static Optional<Path> find(String program) {
    return Arrays.stream((System.getenv("PATH") + ":/usr/sbin").split(File.pathSeparator))
        .map(folder -> Path.of(folder, program))
        .filter(Files::isExecutable)
        .findFirst();
  }

  public Command with(Map<String, String> variables) {
    return new Command(words, variables, folder);
  }

  public Result run() {
    return unchecked(
        () -> {
          Path streams = Scratch.folder("command");
          var builder =
              new ProcessBuilder(words)
                  .directory(folder.toFile())
                  .redirectOutput(streams.resolve("out").toFile())
                  .redirectError(streams.resolve("err").toFile());
          Environment.set(builder, environment);
          Process process = builder.start();
          process.getOutputStream().close();
          process.waitFor(LIMIT_MINUTES, TimeUnit.MINUTES);
          return new Result(
              process.destroyForcibly().waitFor(),
              new String(Files.readAllBytes(streams.resolve("out")), UTF_8),
              new String(Files.readAllBytes(streams.resolve("err")), UTF_8));
        });
  }

  /** Runs the command, which must succeed, and returns its standard output. */
  public String check() {
    Result result = run();
    if (result.exitCode() != 0) {
      throw new IllegalStateException(
          "%s exited with %d:%n%s"
              .formatted(String.join(" ", words), result.exitCode(), result.output()));
    }
    return result.out();
  }
}
