package io.searchsync.config;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.convert.ApplicationConversionService;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.io.FileSystemResource;
import org.springframework.util.PlaceholderResolutionException;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;

/** The config file with the environment laid over it, read without starting Spring. */
public final class ConfigFile {
  private final Path path;
  private final ConfigurableEnvironment environment = new StandardEnvironment();
  private final List<PropertySource<?>> sources;
  private final ConfigKeys keys;
  private final Settings settings;

  /** With no file at {@code path}, the environment alone may hold the settings. */
  public ConfigFile(Path path) {
    this.path = path;
    boolean exists = Files.isRegularFile(path);
    if (!exists && System.getenv("SEARCHSYNC_MYSQL_DATABASE") == null) {
      throw new BadInputException(
          "There is no config file at %s. Name one with --config, or write one with: searchsync init TABLE --mysql URL --elasticsearch URL"
              .formatted(path));
    }
    sources = exists ? parse() : List.of();
    sources.forEach(environment.getPropertySources()::addLast);
    keys = new ConfigKeys(path, sources);
    keys.refuseUnknown();
    settings = bind();
  }

  public Settings settings() {
    return settings;
  }

  /** The file's properties, for Spring's own keys such as {@code server.port}. */
  public List<PropertySource<?>> sources() {
    return sources;
  }

  public String property(String key, String fallback) {
    return environment.getProperty(key, fallback);
  }

  /** A path from a setting, which is relative to the config file. */
  public Path resolve(String setting) {
    return path.resolveSibling(setting).normalize();
  }

  /** Names a key under {@code searchsync}, with its file and line if it is in the file. */
  public String place(String key) {
    return keys.place("searchsync." + key);
  }

  public String placeOfSpringKey(String key) {
    return keys.place(key);
  }

  private List<PropertySource<?>> parse() {
    try {
      return new YamlPropertySourceLoader().load("config", new FileSystemResource(path));
    } catch (MarkedYAMLException e) {
      // The exception's own message quotes the line, which may hold a password.
      throw new BadInputException(
          "%s:%d: this is not valid YAML: %s. Check the indentation, and quote values that hold punctuation."
              .formatted(path, e.getProblemMark().getLine() + 1, e.getProblem()));
    } catch (YAMLException | IOException | IllegalStateException e) {
      throw new BadInputException(
          "%s: cannot be read as text (%s). Save it as UTF-8, readable by this user."
              .formatted(path, e.getMessage()));
    }
  }

  private Settings bind() {
    var conversions = new ApplicationConversionService();
    conversions.addConverter(String.class, Secret.class, Secret::new);
    conversions.addConverter(Number.class, Secret.class, ConfigFile::refuseUnquoted);
    conversions.addConverter(Boolean.class, Secret.class, ConfigFile::refuseUnquoted);
    var binder =
        new Binder(
            ConfigurationPropertySources.from(environment.getPropertySources()),
            value ->
                value instanceof String text
                    ? environment.resolveRequiredPlaceholders(text)
                    : value,
            conversions);
    try {
      return binder.bindOrCreate("searchsync", Bindable.of(Settings.class));
    } catch (BindException e) {
      throw new BadInputException(explain(e));
    }
  }

  /** YAML reads 0123 as 83 and yes as true, so such a value is no longer what was typed. */
  private static Secret refuseUnquoted(Object value) {
    throw new Require.Violation("", "is not text to YAML; put it in quotes");
  }

  /** Never repeats the value, which may be a secret. */
  public String explain(BindException failure) {
    String key = failure.getName().toString();
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof Require.Violation violation) {
        return keys.place(violation.key.isEmpty() ? key : key + "." + violation.key)
            + " "
            + violation.getMessage()
            + ".";
      }
      if (cause instanceof PlaceholderResolutionException unresolved) {
        return "%s uses ${%s}, which is not set. Set that environment variable."
            .formatted(keys.place(key), unresolved.getPlaceholder());
      }
    }
    Class<?> type = failure.getTarget().getType().toClass();
    return "%s must be %s.".formatted(keys.place(key), expected(type));
  }

  private static String expected(Class<?> type) {
    if (type.isEnum()) {
      return "one of "
          + Arrays.toString(type.getEnumConstants()).toLowerCase(Locale.ROOT).replace('_', '-');
    }
    if (type.isRecord()) {
      return "a section with keys under it";
    }
    return switch (type.getSimpleName()) {
      case "int", "long", "Integer" -> "a whole number";
      case "Duration" -> "a duration such as 30s, 5m or 2h";
      case "DataSize" -> "a size such as 512KB or 5MB";
      case "ZoneId" -> "a time zone such as Asia/Shanghai or \"+08:00\"";
      case "URI" -> "an address such as http://127.0.0.1:9200";
      default -> "one of the values that docs/settings.md lists for it";
    };
  }
}
