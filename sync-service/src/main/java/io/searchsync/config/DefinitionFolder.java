package io.searchsync.config;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.searchsync.schema.InvalidDefinitionException;
import io.searchsync.schema.Nearest;
import io.searchsync.schema.definition.Definition;
import io.searchsync.schema.definition.DefinitionParser;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the definitions in {@code indices-dir}. */
public final class DefinitionFolder {
  private static final Pattern EXTENSION = Pattern.compile("(?i)\\.ya?ml$");

  private final ConfigFile config;
  private final Path folder;

  public DefinitionFolder(ConfigFile config) {
    this(config, config.indicesDir());
  }

  private DefinitionFolder(ConfigFile config, Path folder) {
    this.config = config;
    this.folder = folder;
  }

  /** The folder that a command's argument names, unless that is an index's name too. */
  public Optional<DefinitionFolder> other(String argument) {
    Path path = Path.of(argument);
    return Files.isDirectory(path) && !(Files.isDirectory(folder) && files().containsKey(argument))
        ? Optional.of(new DefinitionFolder(config, path))
        : Optional.empty();
  }

  public Path path() {
    return folder;
  }

  /** The files that bear an index's name, of which there must be just one. */
  public record Entry(String index, List<Path> files) {
    Path file() {
      if (files.size() > 1) {
        throw new BadInputException(
            "%s: index %s has two files. Keep one.".formatted(files.get(1), index));
      }
      return files.get(0);
    }

    public Definition read() {
      return DefinitionFolder.read(file());
    }

    /** Equal for as long as the file is unchanged. */
    public List<Object> stamp() {
      File file = file().toFile();
      return List.of(file, file.lastModified(), file.length());
    }
  }

  /** In order of name. */
  public List<Entry> entries() {
    if (!Files.isDirectory(folder)) {
      if (folder.equals(config.resolve("indices"))) {
        return List.of(); // Definitions may all come over REST.
      }
      throw new BadInputException(
          "%s: there is no folder %s. Create it, or correct the path."
              .formatted(config.place("indices-dir"), folder));
    }
    try (Stream<Path> listed = Files.list(folder)) {
      return listed
          .filter(DefinitionFolder::isDefinition)
          .sorted()
          .collect(groupingBy(DefinitionFolder::indexName, TreeMap::new, toList()))
          .entrySet()
          .stream()
          .map(named -> new Entry(named.getKey(), named.getValue()))
          .toList();
    } catch (IOException | UncheckedIOException e) {
      throw new BadInputException(
          "%s: cannot list %s (%s). Make it readable by this user."
              .formatted(config.place("indices-dir"), folder, e));
    }
  }

  private static boolean isDefinition(Path file) {
    String name = file.getFileName().toString();
    return !name.startsWith(".") && EXTENSION.matcher(name).find();
  }

  /** Throws unless the folder can be listed. */
  public void requireReadable() {
    var unused = entries();
  }

  /** Each index's file, by the index's name. */
  public Map<String, Path> files() {
    var files = new TreeMap<String, Path>();
    entries().forEach(entry -> files.put(entry.index(), entry.file()));
    return files;
  }

  /** The definition in a file, which is named by its path or by its index. */
  public Definition find(String pathOrIndex) {
    return read(EXTENSION.matcher(pathOrIndex).find() ? Path.of(pathOrIndex) : file(pathOrIndex));
  }

  private Path file(String index) {
    Map<String, Path> files = files();
    Path file = files.get(index);
    if (file == null) {
      throw new BadInputException(
          "There is no definition %s.%s"
              .formatted(
                  folder.resolve(index + ".yml"),
                  Nearest.of(index, files.keySet())
                      .map(" Did you mean '%s'?"::formatted)
                      .orElse(" Write one with: searchsync init TABLE")));
    }
    return file;
  }

  /** Reports the problems of all files at once. */
  public List<Definition> readAll() {
    var definitions = new ArrayList<Definition>();
    var problems = new ArrayList<String>();
    for (Path file : files().values()) {
      try {
        definitions.add(read(file));
      } catch (InvalidDefinitionException | BadInputException e) {
        problems.add(e.getMessage());
      }
    }
    if (!problems.isEmpty()) {
      throw new BadInputException(problems);
    }
    return definitions;
  }

  private static Definition read(Path file) {
    try {
      if (Files.size(file) > DefinitionParser.MAX_BYTES) {
        throw new BadInputException(
            "%s: a definition may have %d bytes at the most. Shorten it."
                .formatted(file, DefinitionParser.MAX_BYTES));
      }
      return DefinitionParser.parse(indexName(file), file.toString(), Files.readString(file));
    } catch (CharacterCodingException e) {
      throw new BadInputException("%s: this is not UTF-8 text. Save it as UTF-8.".formatted(file));
    } catch (IOException e) {
      throw new BadInputException(
          "%s: cannot be read (%s). Check the path and its permissions."
              .formatted(file, e.getClass().getSimpleName()));
    }
  }

  private static String indexName(Path file) {
    return EXTENSION.matcher(file.getFileName().toString()).replaceFirst("");
  }
}
