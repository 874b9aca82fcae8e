package io.searchsync.index;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.searchsync.base.Chore;
import io.searchsync.base.Failures;
import io.searchsync.config.BadInputException;
import io.searchsync.config.ConfigFile;
import io.searchsync.config.DefinitionFolder;
import io.searchsync.control.AppliedDefinitions;
import io.searchsync.control.Generation;
import io.searchsync.control.Indices;
import io.searchsync.control.SearchIndex;
import io.searchsync.schema.InvalidDefinitionException;
import io.searchsync.schema.definition.Definition;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Says which of this instance's files are not what their indices are built from, and why. */
@Component
public class IgnoredFiles implements Chore {
  private static final Logger log = LoggerFactory.getLogger(IgnoredFiles.class);

  private record Refusal(String meaning, String problem) {}

  private final DefinitionFolder folder;
  private final Indices indices;
  private final AppliedDefinitions applied;
  private final Map<String, Refusal> refusals = new ConcurrentHashMap<>();

  /** By the file's stamp. */
  private final Cache<List<Object>, Definition> parsed =
      Caffeine.newBuilder()
          .expireAfterAccess(Duration.ofMinutes(1))
          .executor(Runnable::run)
          .build();

  private volatile Map<String, String> byIndex = Map.of();

  IgnoredFiles(ConfigFile config, Indices indices, AppliedDefinitions applied) {
    folder = new DefinitionFolder(config);
    this.indices = indices;
    this.applied = applied;
  }

  @Override
  public String activity() {
    return "comparing definitions with their files";
  }

  @Override
  public Duration rest() {
    return Duration.ofSeconds(5);
  }

  @Override
  public boolean onEveryInstance() {
    return true;
  }

  @Override
  public synchronized void run() {
    var found = new HashMap<String, String>();
    try {
      for (DefinitionFolder.Entry entry : folder.entries()) {
        indices
            .find(entry.index())
            .flatMap(index -> whyIgnored(index, entry))
            .ifPresent(why -> found.put(entry.index(), why));
      }
      byIndex = found;
    } catch (BadInputException e) {
      log.debug("The folder is being replaced, or is gone, and no index needs it now", e);
    }
  }

  /** As of the last {@link #run}. */
  public Map<String, String> byIndex() {
    return byIndex;
  }

  /** Notes why start-up could not apply a file. */
  void refused(Definition definition, String problem) {
    refusals.put(definition.name(), new Refusal(definition.meaning(), problem));
  }

  private Optional<String> whyIgnored(SearchIndex index, DefinitionFolder.Entry entry) {
    Definition definition;
    try {
      definition = parsed.get(entry.stamp(), stamp -> entry.read());
    } catch (InvalidDefinitionException | BadInputException e) {
      return Optional.of(refusal(index, Failures.describe(e)));
    }
    String meaning = definition.meaning();
    if (index.current().stream()
        .filter(generation -> generation.state() != Generation.State.PREVIOUS)
        .anyMatch(generation -> generation.definition().meaning().equals(meaning))) {
      refusals.remove(index.name());
      return Optional.empty();
    }
    Refusal refusal = refusals.get(index.name());
    if (refusal != null && refusal.meaning().equals(meaning)) {
      return Optional.of(refusal(index, refusal.problem()));
    }
    if (index.main().isEmpty()) {
      return Optional.empty(); // Its status says why it has no generation.
    }
    return Optional.of(
        (applied.contains(definition)
                ? "The file %s was superseded by a rollback, a later definition or a build that was given up, so no restart applies it. Update the file, or bring it back with: searchsync apply %s"
                : "The file %s has changed, and is not applied yet. Restart, or run: searchsync apply %s")
            .formatted(definition.file(), index.name()));
  }

  private static String refusal(SearchIndex index, String problem) {
    return "The file is refused: %s (Once that is mended, run: searchsync apply %s)"
        .formatted(problem, index.name());
  }
}
