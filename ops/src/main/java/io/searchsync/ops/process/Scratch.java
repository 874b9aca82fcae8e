package io.searchsync.ops.process;

import static io.searchsync.ops.process.Await.unchecked;

import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** Temporary folders, removed once this JVM has ended, however it ends. */
public final class Scratch {
  private static final Path ROOT = unchecked(Scratch::createRoot);

  private Scratch() {}

  private static Path createRoot() throws Exception {
    Path root = Files.createTempDirectory("searchsync-");
    // Search servers run as another user when we are root, and must reach their own folder.
    Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwxr-xr-x"));
    // The read ends when this JVM's end of the pipe closes. The pause lets children die first.
    String remover = "trap '' INT HUP TERM; read _; rm -rf \"$0\"; sleep 3; rm -rf \"$0\"";
    new ProcessBuilder("sh", "-c", remover, root.toString())
        .redirectErrorStream(true)
        .redirectOutput(Redirect.DISCARD)
        .start();
    return root;
  }

  static Path root() {
    return ROOT;
  }

  /** A new, empty folder that only its owner can read. */
  public static Path folder(String purpose) {
    return unchecked(() -> Files.createTempDirectory(ROOT, purpose + "-"));
  }

  /** Writes a text file, and the folders above it. */
  public static Path write(Path file, String text) {
    return unchecked(
        () -> {
          Files.createDirectories(file.getParent());
          return Files.writeString(file, text);
        });
  }

  public static void delete(Path folder) {
    Command.of("rm", "-rf", folder.toString()).check();
  }
}
