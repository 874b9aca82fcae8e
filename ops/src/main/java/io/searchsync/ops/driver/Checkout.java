package io.searchsync.ops.driver;

import java.nio.file.Files;
import java.nio.file.Path;

/** Places in the source tree that contains the working directory. */
public final class Checkout {
  private Checkout() {}

  public static Path resolve(String relative) {
    for (Path folder = Path.of("").toAbsolutePath(); folder != null; folder = folder.getParent()) {
      if (Files.exists(folder.resolve("ops/pom.xml"))) {
        return folder.resolve(relative);
      }
    }
    throw new IllegalStateException("Run this from inside the searchsync source tree.");
  }

  /** The built service, or the one that -Dservice.jar names. */
  public static Path serviceJar() {
    String chosen = System.getProperty("service.jar");
    Path jar = chosen == null ? resolve("sync-service/target/searchsync.jar") : Path.of(chosen);
    if (!Files.exists(jar)) {
      throw new IllegalStateException(jar + " does not exist. Build it with mvn package.");
    }
    return jar.toAbsolutePath();
  }
}
