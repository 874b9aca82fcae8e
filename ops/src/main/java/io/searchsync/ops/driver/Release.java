package io.searchsync.ops.driver;

import io.searchsync.ops.process.Command;
import io.searchsync.ops.process.Scratch;
import java.nio.file.Path;

/** The release archive of the built service, unpacked outside the source tree. */
public record Release(Path home) {
  public static Release unpack() {
    Path home = Scratch.folder("release");
    String archive =
        Command.of(
                Checkout.resolve("ops/release").toString(),
                Checkout.serviceJar().toString(),
                Scratch.folder("archive").toString())
            .check()
            .strip();
    Command.of("tar", "-xf", archive, "--strip-components=1", "-C", home.toString()).check();
    return new Release(home);
  }

  public Path launcher() {
    return home.resolve("bin/searchsync");
  }
}
