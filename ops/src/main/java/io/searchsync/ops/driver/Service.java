package io.searchsync.ops.driver;

import static io.searchsync.ops.process.Await.unchecked;

import io.searchsync.ops.process.Await;
import io.searchsync.ops.process.Child;
import io.searchsync.ops.process.Command;
import io.searchsync.ops.process.Loopback;
import io.searchsync.ops.process.Scratch;
import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.Names;
import io.searchsync.ops.servers.ReadOnlyMode;
import io.searchsync.ops.servers.SearchServer;
import io.searchsync.ops.servers.SqlSession;
import io.searchsync.ops.servers.Tuning;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One instance of searchsync, run from its jar as a user would run it. Settings and definitions
 * take effect at the next start.
 */
public final class Service implements AutoCloseable {
  private static final String TOKEN = "searchsync.admin.token";

  private static final String STORE = "searchsync.state.store";

  private final Path folder = Scratch.folder("service");
  private final SettingsFile settings = new SettingsFile();
  private final List<String> jvmFlags = new ArrayList<>(List.of("-Xmx512m"));
  private final Map<String, String> environment = new HashMap<>();
  private final Set<String> aliases = new HashSet<>();
  private final Database database;
  private final SearchClient search;
  private final Path logFile;
  private final Duration patience;
  private volatile @Nullable Child child;
  private @Nullable Release release;

  public Service(Database database, SearchServer searchServer) {
    this(database, searchServer, Tuning.LIGHT);
  }

  public Service(Database database, SearchServer searchServer, Tuning tuning) {
    this.database = database;
    search = new SearchClient(searchServer);
    patience = tuning == Tuning.LIGHT ? Await.PATIENCE : Duration.ofHours(1);
    if (tuning == Tuning.LIGHT) {
      jvmFlags.addAll(Tuning.LIGHT_JVM);
    }
    Path logs = Checkout.resolve("ops/target/service-logs");
    logFile =
        unchecked(() -> Files.createDirectories(logs))
            .resolve(Names.unique(database.name()) + ".log");
    unchecked(() -> Files.createDirectory(folder.resolve("indices")));
    settings.set("searchsync.mysql.host", database.server().host());
    settings.set("searchsync.mysql.port", database.source().port());
    settings.set("searchsync.mysql.database", database.name());
    settings.set("searchsync.mysql.user", database.user());
    settings.set("searchsync.mysql.password", database.password());
    settings.set("searchsync.mysql.control-schema", database.controlSchema());
    settings.set("searchsync.elasticsearch.url", searchServer.url());
    settings.set(TOKEN, UUID.randomUUID());
    settings.set("server.port", Loopback.freePort());
    if (ReadOnlyMode.ON) {
      withEmbeddedState();
    }
  }

  public Service withEmbeddedState() {
    return set(STORE, "embedded");
  }

  /** In that database's control schema, under an account of its own. */
  public Service withStateOn(Database holder) {
    return set(STORE, "mysql")
        .set("searchsync.mysql.control-schema", holder.controlSchema())
        .set("searchsync.state.host", holder.server().host())
        .set("searchsync.state.port", holder.server().port())
        .set("searchsync.state.user", holder.stateUser())
        .set("searchsync.state.password", holder.password());
  }

  /** For instances that share their state, and tests that need MySQL's locks in it. */
  public Service withStateInMysql() {
    return ReadOnlyMode.ON ? withStateOn(database) : this;
  }

  public boolean hasEmbeddedState() {
    return settings.text(STORE).equals("embedded");
  }

  /**
   * A session on its state, in the data folder or on the database's server, for the caller to
   * close.
   */
  public SqlSession state() {
    return hasEmbeddedState()
        ? SqlSession.ofSqlite(folder.resolve("data/state.db"))
        : database.inSchema(settings.text("searchsync.mysql.control-schema"));
  }

  /** Runs the jar in a folder with exactly these arguments. */
  public static Command.Result command(Path folder, String... arguments) {
    return new Command(
            Stream.concat(jar(Tuning.LIGHT_JVM).stream(), Stream.of(arguments)).toList(),
            Map.of(),
            folder)
        .run();
  }

  /** Sets a key such as searchsync.mysql.time-zone, or removes it if the value is null. */
  public Service set(String key, @Nullable Object value) {
    settings.set(key, value);
    return this;
  }

  public Service through(TcpProxy mysql) {
    return set("searchsync.mysql.port", mysql.port());
  }

  public Service through(SearchProxy proxy) {
    return set("searchsync.elasticsearch.url", proxy.url());
  }

  public Service define(String alias, String yaml) {
    owns(alias);
    Scratch.write(definitionFile(alias), yaml);
    return this;
  }

  public Service undefine(String alias) {
    unchecked(() -> Files.deleteIfExists(definitionFile(alias)));
    return this;
  }

  public Service jvm(String... flags) {
    jvmFlags.addAll(List.of(flags));
    return this;
  }

  public Service env(String name, String value) {
    environment.put(name, value);
    return this;
  }

  /** Runs through a release's launcher instead of {@code java -jar}. */
  public Service from(Release release) {
    this.release = release;
    return env("JAVA_HOME", System.getProperty("java.home"))
        .env("XDG_CACHE_HOME", release.home().resolve("cache").toString());
  }

  /** Starts the process and does not wait for it. */
  public Service launch(String... flags) {
    if (isAlive()) {
      throw new IllegalStateException("The service is already running.");
    }
    child =
        new Child(
            configured(Stream.concat(Stream.of("run"), Stream.of(flags)).toArray(String[]::new)),
            environment,
            logFile);
    return this;
  }

  /** Starts the process and waits until its API answers. */
  public Service start(String... flags) {
    launch(flags);
    await("the API", admin()::answers);
    return this;
  }

  public Service restart() {
    stop();
    return start();
  }

  /** Sends SIGTERM and returns the exit code. */
  public int stop() {
    return child().terminate();
  }

  /** Sends SIGKILL. */
  public void kill() {
    child().kill();
  }

  /** Sends SIGSTOP. */
  public void freeze() {
    child().signal("STOP");
  }

  /** Sends SIGCONT. */
  public void thaw() {
    child().signal("CONT");
  }

  public int awaitExit() {
    return child().awaitExit();
  }

  public boolean isAlive() {
    return child != null && child.isAlive();
  }

  public ProcessHandle process() {
    return child().handle();
  }

  /** Runs a command of the jar with this service's configuration. */
  public Command.Result cli(String... arguments) {
    return new Command(configured(arguments), environment, folder).run();
  }

  /** Waits for something that this service should bring about. */
  public void await(String what, BooleanSupplier condition) {
    await(() -> what, condition);
  }

  void await(Supplier<String> what, BooleanSupplier condition) {
    Await.until(
        () -> what.get() + ". " + logTail(),
        patience,
        () -> {
          boolean alive = isAlive(); // Read first: it may do its last work and then exit.
          boolean reached = condition.getAsBoolean();
          if (!reached && !alive) {
            throw new IllegalStateException(
                "The service exited while we waited for " + what.get() + ". " + logTail());
          }
          return reached;
        });
  }

  public void awaitLog(String text) {
    await("the log to say: " + text, () -> log().contains(text));
  }

  /** Everything that it has printed, over all its starts. */
  public String log() {
    return child().log();
  }

  public String logTail() {
    return child == null ? "The service was never started." : child.logTail();
  }

  public Path logFile() {
    return logFile;
  }

  public Path folder() {
    return folder;
  }

  /** Writes the current settings and returns their file. */
  public Path configFile() {
    return Scratch.write(folder.resolve("searchsync.yml"), settings.toYaml());
  }

  public String url() {
    return "http://" + Loopback.HOST + ":" + settings.text("server.port");
  }

  public String token() {
    return settings.text(TOKEN);
  }

  public AdminClient admin() {
    return new AdminClient(this, token());
  }

  /** Kills the process and deletes the indices that were defined through it. */
  @Override
  public void close() {
    if (child != null) {
      child.kill();
    }
    Scratch.delete(folder);
    try {
      aliases.forEach(search::deleteIndices);
    } catch (UncheckedIOException down) {
      // A fault test left its own server down, and the indices go with that server.
    }
  }

  void owns(String alias) {
    aliases.add(RestClient.encode(alias));
  }

  private Path definitionFile(String alias) {
    return folder.resolve("indices").resolve(alias + ".yml");
  }

  private Child child() {
    return Objects.requireNonNull(child, "The service was never started");
  }

  private List<String> configured(String... arguments) {
    var words =
        new ArrayList<>(
            release == null
                ? jar(jvmFlags)
                : List.of(
                    "env",
                    "JAVA_OPTS=" + String.join(" ", jvmFlags),
                    release.launcher().toString()));
    words.addAll(List.of(arguments));
    words.addAll(List.of("--config", configFile().toString()));
    return words;
  }

  private static List<String> jar(List<String> jvmFlags) {
    var words = new ArrayList<>(List.of(Child.java()));
    words.addAll(jvmFlags);
    words.addAll(List.of("-jar", Checkout.serviceJar().toString()));
    return words;
  }
}
