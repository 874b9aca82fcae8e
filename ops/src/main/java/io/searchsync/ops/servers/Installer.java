package io.searchsync.ops.servers;

import static io.searchsync.ops.process.Await.unchecked;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.searchsync.ops.process.Command;
import io.searchsync.ops.process.Scratch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Finds server programs, or installs them once into a cache folder. */
final class Installer {
  static final boolean ROOT = "root".equals(System.getProperty("user.name"));

  // Root's home is closed to the user that search servers must run as.
  private static final Path CACHE =
      Path.of(
          System.getProperty(
              "servers.cache",
              ROOT
                  ? "/var/cache/searchsync"
                  : System.getProperty("user.home") + "/.cache/searchsync"));

  private Installer() {}

  /** The server program of that version. */
  static Path mysqld(MySqlVersion version) {
    if (version.isMariaDb()) {
      // The core packages start no server of their own.
      return apt("mariadbd", "mariadb-server-core", "mariadb-client-core");
    }
    return Command.find("mysqld")
        .filter(found -> suits(found, version))
        .orElseGet(() -> conda(version.toString(), packages(version)).resolve("bin/mysqld"));
  }

  private static String[] packages(MySqlVersion version) {
    return version == MySqlVersion.MYSQL_5_7
        ? new String[] {"mysql=5.7.20"}
        : new String[] {"mysql-server=" + version.number, "mysql-client=" + version.number};
  }

  private static boolean suits(Path mysqld, MySqlVersion version) {
    String banner = Command.of(mysqld.toString(), "--version").run().out();
    boolean anyWillDo =
        System.getProperty(MySqlVersion.PROPERTY) == null && version == MySqlVersion.selected();
    return banner.contains("Ver " + version.number)
        || (anyWillDo && (banner.contains("Ver 8.") || banner.contains("Ver 9.")));
  }

  /** The server's home folder, and the Java that it runs on. */
  record SearchInstallation(Path home, Path javaHome) {}

  static SearchInstallation search(SearchVersion version) {
    if (version.isOpenSearch()) {
      // OpenSearch 2 needs the Security Manager, which later versions of Java refuse.
      Path environment = conda(version.toString(), "opensearch=" + version.number, "openjdk=21");
      Path home = environment.resolve("libexec/opensearch");
      unchecked(() -> Files.createDirectories(home.resolve("plugins")));
      return new SearchInstallation(home, environment.resolve("lib/jvm"));
    }
    Path home =
        once(version.toString(), folder -> unpackElasticsearch(version, folder))
            .resolve("elasticsearch-" + version.number);
    boolean needsNewerJava =
        version == SearchVersion.ELASTICSEARCH_9_2 && Runtime.version().feature() < 21;
    return new SearchInstallation(
        home,
        needsNewerJava
            ? conda("openjdk-21", "openjdk=21").resolve("lib/jvm")
            : Path.of(System.getProperty("java.home")));
  }

  private static void unpackElasticsearch(SearchVersion version, Path folder) {
    Path maven = Command.find("mvn").orElseThrow(() -> missing(version.toString(), "Maven"));
    Command.of(
            maven.toString(),
            "-q",
            "-B",
            "dependency:unpack",
            "-Dartifact=org.elasticsearch.distribution.integ-test-zip:elasticsearch:%s:zip"
                .formatted(version.number),
            "-DoutputDirectory=" + folder,
            "-DmarkersDirectory=" + folder)
        .check();
    Path home = folder.resolve("elasticsearch-" + version.number);
    unchecked(() -> Files.createDirectories(home.resolve("plugins")));
    Command.of("chmod", "-R", "a+x", home.resolve("bin").toString()).check();
  }

  static Path conda(String name, String... packages) {
    return once(
        name,
        folder -> {
          Path conda =
              Stream.of("micromamba", "mamba", "conda")
                  .map(Command::find)
                  .flatMap(Optional::stream)
                  .findFirst()
                  .orElseThrow(() -> missing(name, "micromamba or conda"));
          var words = new ArrayList<>(List.of(conda.toString(), "create", "-q", "-y"));
          words.addAll(
              List.of("-p", folder.toString(), "--override-channels", "-c", "conda-forge"));
          words.addAll(List.of(packages));
          Command.of(words).check();
        });
  }

  /** The program on the PATH, or else from Debian's packages, for what conda-forge lacks. */
  static Path apt(String program, String... packages) {
    if (Command.find(program).isEmpty() && ROOT && Command.find("apt-get").isPresent()) {
      var install =
          new ArrayList<>(List.of("apt-get", "install", "-qq", "--no-install-recommends"));
      install.addAll(List.of(packages));
      locked(
          "apt",
          () -> {
            Command.of("apt-get", "update", "-qq").check();
            Command.of(install).with(Map.of("DEBIAN_FRONTEND", "noninteractive")).check();
          });
    }
    return Command.find(program)
        .orElseThrow(
            () -> missing(program, "it: sudo apt-get install " + String.join(" ", packages)));
  }

  static Path once(String name, Consumer<Path> install) {
    Path folder = CACHE.resolve(name);
    Path done = folder.resolve(".installed");
    locked(
        name,
        () -> {
          if (!Files.exists(done)) {
            System.err.println("Installing " + name + " into " + folder + " ...");
            Scratch.delete(folder);
            install.accept(folder);
            Command.of("chmod", "-R", "a+rX", folder.toString()).check();
            unchecked(() -> Files.createFile(done));
          }
        });
    return folder;
  }

  // Synchronized for this JVM's threads, and locked against other JVMs.
  private static synchronized void locked(String name, Runnable work) {
    try (var lock =
        FileChannel.open(Files.createDirectories(CACHE).resolve(name + ".lock"), CREATE, WRITE)) {
      lock.lock();
      work.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static IllegalStateException missing(String name, String what) {
    return new IllegalStateException(
        "Cannot start %s: it is not installed, and no Docker engine answers. Start Docker, or install %s."
            .formatted(name, what));
  }
}
