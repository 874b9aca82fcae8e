package io.searchsync.ops.servers;

import static io.searchsync.ops.process.Await.unchecked;

import io.searchsync.ops.process.Command;
import io.searchsync.ops.process.Loopback;
import io.searchsync.ops.process.Scratch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.utility.MountableFile;

/** Sets up one node of Elasticsearch or OpenSearch, in a container or as a local process. */
final class SearchHosts {
  private static final String NOBODY = "65534";
  private static final String LOGGING =
      """
      appender.console.type = Console
      appender.console.name = console
      appender.console.layout.type = PatternLayout
      appender.console.layout.pattern = [%d{ISO8601}][%-5p][%c{1.}] %m%n
      rootLogger.level = info
      rootLogger.appenderRef.console.ref = console
      """;

  private final SearchVersion version;
  private final Tuning tuning;
  private final @Nullable Certificates tls;
  private final String prefix;
  private final Map<String, String> settings = new LinkedHashMap<>();

  SearchHosts(
      SearchVersion version, Tuning tuning, @Nullable Certificates tls, Map<String, String> extra) {
    this.version = version;
    this.tuning = tuning;
    this.tls = tls;
    this.prefix = version.isOpenSearch() ? "OPENSEARCH" : "ES";
    settings.put("discovery.type", "single-node");
    settings.put("cluster.routing.allocation.disk.threshold_enabled", "false");
    settings.put("cluster.max_shards_per_node", "10000");
    if (!version.isOpenSearch()) {
      settings.put("xpack.security.enabled", String.valueOf(tls != null));
    }
    if (tls != null) {
      settings.put("xpack.security.http.ssl.enabled", "true");
      settings.put(
          "xpack.security.http.ssl.certificate", tls.certificate().getFileName().toString());
      settings.put("xpack.security.http.ssl.key", tls.key().getFileName().toString());
    }
    settings.putAll(extra);
  }

  Host create(int port) {
    return ContainerHost.isAvailable() ? container(port) : local(port);
  }

  private List<String> jvmFlags() {
    String heap = System.getProperty("servers.search.heap", tuning == Tuning.REAL ? "2g" : "768m");
    var flags = new ArrayList<>(List.of("-Xms" + heap, "-Xmx" + heap));
    if (!version.isOpenSearch()) {
      // On Java 17, Elasticsearch 8.19 forbids its own calendar provider, and exits when a date
      // such as HH:mm:ss needs it.
      flags.add("-Djava.locale.providers=CLDR");
    }
    if (tuning == Tuning.LIGHT) {
      flags.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=160m"));
    }
    return flags;
  }

  private Host container(int port) {
    // Docker Hub has only some of Elasticsearch's releases.
    String image =
        version.isOpenSearch()
            ? "opensearchproject/opensearch"
            : "docker.elastic.co/elasticsearch/elasticsearch";
    GenericContainer<?> container = new GenericContainer<>(image + ":" + version.number);
    container.withEnv(settings);
    container.addEnv("path.repo", "/tmp/snapshots");
    container.addEnv(prefix + "_JAVA_OPTS", String.join(" ", jvmFlags()));
    container.addEnv("DISABLE_SECURITY_PLUGIN", "true");
    container.addEnv("DISABLE_INSTALL_DEMO_CONFIG", "true");
    if (tls != null) {
      container.addEnv("ELASTIC_PASSWORD", SearchServer.PASSWORD);
      for (Path file : tls.files()) {
        container.withCopyFileToContainer(
            MountableFile.forHostPath(file),
            "/usr/share/elasticsearch/config/" + file.getFileName());
      }
    }
    return new ContainerHost(container, 9200, port);
  }

  private Host local(int port) {
    Installer.SearchInstallation installed = Installer.search(version);
    Path folder = Scratch.folder("search");
    Path config = folder.resolve("config");
    writeConfig(installed.home(), config, port);
    Map<String, String> environment =
        Map.of(
            prefix + "_JAVA_HOME",
            installed.javaHome().toString(),
            prefix + "_PATH_CONF",
            config.toString(),
            prefix + "_TMPDIR",
            unchecked(() -> Files.createDirectory(folder.resolve("tmp"))).toString(),
            "CLI_JAVA_OPTS",
            "-XX:TieredStopAtLevel=1");
    String program = installed.home().resolve("bin").resolve(version.product).toString();
    if (tls != null) {
      EmailAnalysisPlugin.addTo(installed.home(), version);
      unchecked(
          () -> Files.copy(tls.certificate(), config.resolve(tls.certificate().getFileName())));
      unchecked(() -> Files.copy(tls.key(), config.resolve(tls.key().getFileName())));
      String setPassword = "echo \"$1\" | \"$0\"-keystore add -f -x bootstrap.password";
      Command.of("sh", "-c", setPassword, program, SearchServer.PASSWORD).with(environment).check();
    }
    var command = new ArrayList<String>();
    if (Installer.ROOT) { // Both servers refuse to run as root.
      Command.of("chown", "-R", NOBODY + ":" + NOBODY, folder.toString()).check();
      command.addAll(
          List.of("setpriv", "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups"));
    }
    command.add(program);
    return new LocalHost(folder, command, environment);
  }

  private void writeConfig(Path home, Path config, int port) {
    var all = new LinkedHashMap<>(settings);
    all.put("network.host", Loopback.HOST);
    all.put("http.port", String.valueOf(port));
    all.put("transport.port", "0");
    all.put("path.data", config.resolveSibling("data").toString());
    all.put("path.repo", config.resolveSibling("snapshots").toString());
    all.put("path.logs", config.resolveSibling("logs").toString());
    var yaml = new StringBuilder();
    all.forEach((key, value) -> yaml.append(key).append(": ").append(value).append('\n'));
    Scratch.write(config.resolve(version.product + ".yml"), yaml.toString());
    Scratch.write(config.resolve("log4j2.properties"), LOGGING);
    unchecked(() -> Files.createDirectories(config.resolveSibling("logs")));

    // The shipped flags, but for those that write into the installation, which is shared.
    var flags =
        new ArrayList<>(unchecked(() -> Files.readAllLines(home.resolve("config/jvm.options"))));
    flags.removeIf(flag -> flag.matches(".*(-Xlog|ErrorFile|HeapDump|-Xm[sx]|\\$\\{[a-z]).*"));
    flags.addAll(jvmFlags());
    Scratch.write(config.resolve("jvm.options"), String.join("\n", flags));
  }
}
