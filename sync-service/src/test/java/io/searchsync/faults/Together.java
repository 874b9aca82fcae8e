package io.searchsync.faults;

import io.searchsync.ops.driver.Daemons;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.function.Executable;

/** Overlaps stories that mostly wait. */
public final class Together {
  private Together() {}

  /** Lets all of them end, and reports every failure. */
  public static void run(Runnable... stories) {
    List<CompletableFuture<Void>> running = Stream.of(stories).map(Daemons::run).toList();
    Assertions.assertAll(running.stream().<Executable>map(story -> story::join));
  }
}
