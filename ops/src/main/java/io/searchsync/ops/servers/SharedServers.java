package io.searchsync.ops.servers;

import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The servers that the tests of one JVM share, each started at first use. They cannot be stopped.
 * With the variables that ops/servers prints, its servers are used instead.
 */
public final class SharedServers {
  static final String MYSQL_VARIABLE = "TEST_MYSQL";
  static final String SEARCH_VARIABLE = "TEST_SEARCH";
  static final String KAFKA_VARIABLE = "TEST_KAFKA";
  static final String KAFKA_VERSION = "kafka";

  private static final Shared<MySqlServer> MYSQL =
      new Shared<>(
          MYSQL_VARIABLE,
          MySqlVersion.selected().toString(),
          () -> MySqlServer.launch(List.of()),
          port -> new MySqlServer(MySqlVersion.selected(), port, null));
  private static final Shared<SearchServer> SEARCH =
      new Shared<>(
          SEARCH_VARIABLE,
          SearchVersion.selected().toString(),
          () -> SearchServer.launch(Map.of()),
          port -> new SearchServer(SearchVersion.selected(), port, null, null));
  private static final Shared<KafkaServer> KAFKA =
      new Shared<>(
          KAFKA_VARIABLE,
          KAFKA_VERSION,
          () -> KafkaServer.launch(Map.of()),
          port -> new KafkaServer(port, null));

  private SharedServers() {}

  public static MySqlServer mysql() {
    return ReadOnlyMode.ON ? Mirrored.MYSQL : MYSQL.get();
  }

  /** Started when the class is first used. */
  private static final class Mirrored {
    static final MySqlServer MYSQL = MySqlServer.launch(List.of()).mirrored();
  }

  public static SearchServer search() {
    return SEARCH.get();
  }

  public static KafkaServer kafka() {
    return KAFKA.get();
  }

  private static final class Shared<S extends Server> {
    private final String variable;
    private final String version;
    private final Supplier<S> launch;
    private final IntFunction<S> attach;
    private @Nullable S server;

    Shared(String variable, String version, Supplier<S> launch, IntFunction<S> attach) {
      this.variable = variable;
      this.version = version;
      this.launch = launch;
      this.attach = attach;
    }

    synchronized S get() {
      if (server == null) {
        // The variable holds VERSION:PORT, so a run on another version starts its own server.
        String kept = System.getenv().getOrDefault(variable, "");
        S found =
            attach.apply(
                kept.startsWith(version + ":")
                    ? Integer.parseInt(kept.substring(version.length() + 1))
                    : launch.get().port());
        if (!found.answers()) {
          throw new IllegalStateException(
              "Nothing answers at %s=%s. Run ops/servers again, or unset it."
                  .formatted(variable, kept));
        }
        server = found;
      }
      return server;
    }
  }
}
