package io.searchsync.ops.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ChildTest {
  /** Listens on a port for ever, or with a second argument starts a child that does. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    if (arguments.length == 1) {
      ServerSocket listener = Loopback.listen(Integer.parseInt(arguments[0]));
      while (true) {
        listener.accept().close();
      }
    }
    System.out.println(Scratch.root());
    assertThat(startSelf(arguments[0]).isAlive()).isTrue();
    Thread.currentThread().join();
  }

  @Test
  void killedJvmLeavesNoProcessAndNoFolder() {
    int port = Loopback.freePort();
    Child parent = startSelf(port + "", "parent");
    Await.until("the grandchild to listen", () -> Loopback.accepts(port));
    Path scratch = Path.of(parent.log().strip());
    assertThat(scratch).isNotEmptyDirectory();

    parent.handle().destroyForcibly();

    Await.until("the grandchild to end", () -> !Loopback.accepts(port));
    Await.until("the folder to go", () -> Files.notExists(scratch));
  }

  private static Child startSelf(String... arguments) {
    var command =
        new ArrayList<>(
            List.of(
                Child.java(),
                "-cp",
                System.getProperty("java.class.path"),
                ChildTest.class.getName()));
    command.addAll(List.of(arguments));
    return new Child(command, Map.of(), Scratch.folder("child").resolve("log"));
  }
}
