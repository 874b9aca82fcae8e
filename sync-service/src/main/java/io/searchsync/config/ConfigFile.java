package io.searchsync.config;

import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/**
 * The config file with the environment laid over it, read without starting Spring. A value is
 * judged only when asked for, so a command that calls the API needs no MySQL password.
 */
public final class ConfigFile {
  static final String ROOT = "searchsync";

  private final Path path;
  private final boolean exists;
  private final Map<String, Object> values = new LinkedHashMap<>();
  private final ConfigKeys keys;
  private final Binder binder;
  private volatile @Nullable Settings settings;

  /** A value from the file, whose placeholders are still to be filled in. */
  private record Written(String text) {}

  /** With no file at {@code path}, the environment alone may hold the settings. */
  public static ConfigFile read(Path path, Map<String, String> environment) {
    return new ConfigFile(path, Files.exists(path) ? readText(path) : null, environment);
  }

  /**
   * @param text what the file holds or is about to, or null if there is none
   */
  public ConfigFile(Path path, @Nullable String text, Map<String, String> environment) {
    this.path = path;
    exists = text != null;
    Map<String, ConfigYaml.Entry> entries = ConfigYaml.parse(path, text == null ? "" : text);
    keys = new ConfigKeys(path, entries);
    keys.refuseUnknown();
    var written = new LinkedHashMap<String, Object>();
    entries.forEach(
        (key, entry) -> {
          if (entry.value() != null) {
            values.put(key, entry.value());
            written.put(key, new Written(entry.value()));
          }
        });
    List<PropertySource<?>> sources =
        List.of(
            new MapPropertySource("properties", new StandardEnvironment().getSystemProperties()),
            new SystemEnvironmentPropertySource(
                StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME,
                Map.<String, Object>copyOf(environment)),
            new MapPropertySource("file", written));
    binder =
        new Binder(
            ConfigurationPropertySources.from(sources),
            value ->
                value instanceof Written fromFile
                    ? Placeholders.resolve(fromFile.text(), environment)
                    : value,
            Conversions.service());
  }

  /**
   * @throws BadInputException with the first problem of each section
   */
  public Settings settings() {
    Settings bound = settings;
    if (bound == null) {
      bound = bindAll();
      settings = bound;
    }
    return bound;
  }

  /** One setting by its full key, whatever is wrong with the others. */
  public <T> Optional<T> get(String key, Class<T> type) {
    try {
      return Optional.ofNullable(binder.bind(key, type).orElse(null));
    } catch (BindException e) {
      throw new BadInputException(explain(e));
    }
  }

  public Path dataDir() {
    return resolve(get("searchsync.data-dir", String.class).orElse(Settings.DATA_DIR));
  }

  public Path indicesDir() {
    return resolve(get("searchsync.indices-dir", String.class).orElse(Settings.INDICES_DIR));
  }

  /** The file's properties, for Spring's own keys such as {@code server.port}. */
  public List<PropertySource<?>> sources() {
    return List.of(new MapPropertySource("config", values));
  }

  /** A path from a setting, which is relative to the config file. */
  public Path resolve(String setting) {
    return path.resolveSibling(setting).normalize();
  }

  /** Names a key under {@code searchsync}, with its file and line if it is in the file. */
  public String place(String key) {
    return keys.place(ROOT + "." + key);
  }

  public String placeOfSpringKey(String key) {
    return keys.place(key);
  }

  /** Never repeats the value, which may be a secret. */
  public String explain(BindException failure) {
    String key = failure.getName().toString();
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof Require.Violation violation) {
        return "%s %s."
            .formatted(
                keys.place(violation.key.isEmpty() ? key : key + "." + violation.key),
                violation.getMessage());
      }
    }
    return "%s must be %s."
        .formatted(keys.place(key), Conversions.expected(failure.getTarget().getType()));
  }

  private Settings bindAll() {
    if (!exists && get("searchsync.mysql.database", String.class).isEmpty()) {
      throw new BadInputException(
          "There is no config file at %s. Name one with --config, or write one with: searchsync init TABLE --mysql URL --elasticsearch URL"
              .formatted(path));
    }
    var problems = new LinkedHashSet<String>();
    // The binder stops at the first fault, and misnames the keys of a section that is left out.
    for (RecordComponent part : Settings.class.getRecordComponents()) {
      if (KnownKey.isSection(part.getType())) {
        bind(
            ROOT + "." + DataObjectPropertyName.toDashedForm(part.getName()),
            part.getType(),
            problems);
      }
    }
    Settings bound = problems.isEmpty() ? bind(ROOT, Settings.class, problems) : null;
    bind("server", Listener.class, problems);
    if (bound == null || !problems.isEmpty()) {
      throw new BadInputException(List.copyOf(problems));
    }
    return bound;
  }

  private <T> @Nullable T bind(String key, Class<T> type, Set<String> problems) {
    try {
      return binder.bindOrCreate(key, type);
    } catch (BindException e) {
      problems.add(explain(e));
      return null;
    }
  }

  private static String readText(Path path) {
    try {
      if (Files.size(path) > ConfigYaml.MAX_BYTES) {
        throw new BadInputException(
            "%s: a config file may have %d bytes at the most. Check that this is the right file."
                .formatted(path, ConfigYaml.MAX_BYTES));
      }
      return Files.readString(path);
    } catch (CharacterCodingException e) {
      throw new BadInputException("%s: this is not UTF-8 text. Save it as UTF-8.".formatted(path));
    } catch (IOException e) {
      throw new BadInputException(
          "%s: cannot be read. Name a file, not a folder, that this user may read."
              .formatted(path));
    }
  }
}
