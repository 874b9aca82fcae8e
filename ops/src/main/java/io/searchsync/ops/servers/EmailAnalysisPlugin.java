package io.searchsync.ops.servers;

import static io.searchsync.ops.process.Await.unchecked;

import io.searchsync.ops.process.Child;
import io.searchsync.ops.process.Command;
import io.searchsync.ops.process.Scratch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/**
 * Users, roles and API keys live in an index whose analyzer for e-mail addresses needs a module
 * that Elastic's test build lacks. This plugin stands in for the parts that it names.
 */
final class EmailAnalysisPlugin {
  private static final String DESCRIPTOR =
      """
      name=email-analysis
      description=Lets the security index be created
      version=1
      classname=standin.EmailAnalysis
      java.version=17
      elasticsearch.version=%s
      """;

  private EmailAnalysisPlugin() {}

  static void addTo(Path home, SearchVersion version) {
    Path plugin = home.resolve("plugins/email-analysis");
    if (Files.exists(plugin)) {
      return;
    }
    Path work = Scratch.folder("plugin");
    Path source = work.resolve("EmailAnalysis.java");
    unchecked(
        () -> {
          try (var text = EmailAnalysisPlugin.class.getResourceAsStream("EmailAnalysis.java.txt")) {
            return Files.copy(Objects.requireNonNull(text), source);
          }
        });
    // Built beside its place and then moved, since a server that starts meanwhile would refuse
    // half.
    Path draft = home.resolve("email-analysis");
    Scratch.write(
        draft.resolve("plugin-descriptor.properties"), DESCRIPTOR.formatted(version.number));
    Command.of(
            Child.jdkTool("javac"),
            "-proc:none",
            "--release",
            "17",
            "-cp",
            home + "/lib/*",
            "-d",
            work.toString(),
            source.toString())
        .check();
    Command.of(Child.jdkTool("jar"), "-cf", draft + "/plugin.jar", "-C", work.toString(), "standin")
        .check();
    unchecked(() -> Files.move(draft, plugin));
  }
}
