package io.searchsync.ops.process;

import static io.searchsync.ops.process.Await.unchecked;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A long-running process that cannot outlive this JVM. */
public final class Child {
  // The standard input is a pipe from this JVM, which closes however the JVM ends, SIGKILL
  // included. A subshell waits for that, while exec gives the program the shell's process id.
  private static final String TETHER =
      "exec 3<&0; (read _ <&3; kill -9 $$) >/dev/null 2>&1 & exec \"$@\" </dev/null 3<&-";
  private static final int TAIL_LINES = 60;

  private final Process process;
  private final Path log;

  /** Starts the command in the log's folder, appending all its output to the log. */
  public Child(List<String> command, Map<String, String> environment, Path log) {
    var tethered = new ArrayList<>(List.of("sh", "-c", TETHER, "sh"));
    tethered.addAll(command);
    var builder =
        new ProcessBuilder(tethered)
            .directory(log.resolveSibling(".").toFile())
            .redirectErrorStream(true)
            .redirectOutput(Redirect.appendTo(log.toFile()));
    Environment.set(builder, environment);
    this.process = unchecked(builder::start);
    this.log = log;
  }

  /** The java command of the running JVM. */
  public static String java() {
    return jdkTool("java");
  }

  public static String jdkTool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }

  public ProcessHandle handle() {
    return process.toHandle();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  /** Sends a signal, such as TERM, STOP or CONT. */
  public void signal(String name) {
    Command.of("sh", "-c", "kill -" + name + " " + process.pid()).check();
  }

  /** Sends SIGTERM and returns the exit code. */
  public int terminate() {
    // Process.destroy would close the pipe, and the tether would follow with SIGKILL.
    process.toHandle().destroy();
    return awaitExit();
  }

  /** Sends SIGKILL to the process and all that it started. */
  public void kill() {
    List<ProcessHandle> descendants = process.descendants().toList();
    process.toHandle().destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
    awaitExit();
  }

  public int awaitExit() {
    if (!unchecked(() -> process.waitFor(Await.PATIENCE.toSeconds(), TimeUnit.SECONDS))) {
      throw new IllegalStateException("The process did not exit. " + logTail());
    }
    return process.exitValue();
  }

  public String log() {
    return new String(unchecked(() -> Files.readAllBytes(log)), UTF_8);
  }

  public String logTail() {
    List<String> lines = log().lines().toList();
    List<String> tail = lines.subList(Math.max(0, lines.size() - TAIL_LINES), lines.size());
    return "The end of " + log + ":\n" + String.join("\n", tail);
  }
}
