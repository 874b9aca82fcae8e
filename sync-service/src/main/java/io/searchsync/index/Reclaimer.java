package io.searchsync.index;

import io.searchsync.base.Failures;
import io.searchsync.base.Pause;
import io.searchsync.config.BadInputException;
import io.searchsync.config.ConfigFile;
import io.searchsync.config.DefinitionFolder;
import io.searchsync.control.Clock;
import io.searchsync.control.Indices;
import io.searchsync.control.Instances;
import io.searchsync.kafka.LaneTopics;
import io.searchsync.schema.document.DocumentModel;
import io.searchsync.search.PhysicalIndex;
import io.searchsync.search.PhysicalIndices;
import io.searchsync.search.ScratchIndex;
import io.searchsync.search.SearchCluster;
import io.searchsync.search.Searches;
import io.searchsync.source.Timeline;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Gives an empty state the indices that a lost one was serving. It takes that installation's name,
 * which their metadata has, and each index goes on serving and owes a pass. One that is not what
 * its definition gives has outdated mappings, and so is built anew.
 */
@Component
public class Reclaimer {
  private static final Logger log = LoggerFactory.getLogger(Reclaimer.class);

  private static final Duration QUIET = Duration.ofSeconds(3);

  private final DefinitionFolder folder;
  private final Indices indices;
  private final Instances instances;
  private final Timeline timeline;
  private final SearchCluster cluster;
  private final PhysicalIndices physical;
  private final Searches searches;
  private final Planner planner;
  private final Lifecycle lifecycle;
  private final LaneTopics topics;

  Reclaimer(
      ConfigFile config,
      Indices indices,
      Instances instances,
      Timeline timeline,
      SearchCluster cluster,
      PhysicalIndices physical,
      Searches searches,
      Planner planner,
      Lifecycle lifecycle,
      LaneTopics topics) {
    folder = new DefinitionFolder(config);
    this.indices = indices;
    this.instances = instances;
    this.timeline = timeline;
    this.cluster = cluster;
    this.physical = physical;
    this.searches = searches;
    this.planner = planner;
    this.lifecycle = lifecycle;
    this.topics = topics;
  }

  /** Nothing is taken unless every definition can be read and fits its tables. */
  public void run() {
    if (!indices.refresh().currentGenerations().isEmpty()) {
      log.warn(
          "Nothing is taken back, since the state is not empty. If all its indices are there, leave out --reclaim. Otherwise remove those that it has, empty the state, and start with --reclaim again.");
      return;
    }
    var serving = new LinkedHashMap<DocumentModel, PhysicalIndex>();
    for (DefinitionFolder.Entry entry : folder.entries()) {
      servingAs(entry.index())
          .ifPresent(index -> serving.put(planner.validate(entry.read()), index));
    }
    String installation = installationOf(serving.values());
    long newest = newestVersionOnceQuiet(serving.values());
    // Versions that no search finds, such as those of deletes, lie within the margin.
    timeline.saw(
        Clock.MARGIN + Math.max(newest, ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now())));
    timeline.tick();
    instances.takeNameIfAlone(installation);
    // Their records name generations by ids that are about to be used again.
    serving.keySet().forEach(model -> topics.delete(model.definition().name(), null));
    lifecycle.adopt(
        serving.entrySet().stream()
            .map(entry -> compare(entry.getKey(), entry.getValue()))
            .toList(),
        "its state was lost");
    serving.values().forEach(index -> log.info("Took back {}", index.name()));
  }

  /** An owner that still runs shows only if it has something to write. */
  private long newestVersionOnceQuiet(Collection<PhysicalIndex> serving) {
    long newest = newestVersion(serving);
    Pause.millis(QUIET.toMillis());
    if (newestVersion(serving) != newest) {
      throw new BadInputException(
          "--reclaim: the indices are being written, so the installation that built them still runs. Stop it for good. If this one is for staging, use another cluster or other index names.");
    }
    return newest;
  }

  private long newestVersion(Collection<PhysicalIndex> serving) {
    serving.forEach(index -> physical.refresh(index.name()));
    return serving.stream()
        .mapToLong(index -> searches.newestVersion(index.name()))
        .max()
        .orElseThrow();
  }

  private Optional<PhysicalIndex> servingAs(String name) {
    List<PhysicalIndex> holders = physical.behind(name);
    return holders.stream()
        .filter(index -> holders.size() == 1 && !index.installation().isEmpty())
        .filter(index -> index.name().startsWith(name + "-" + index.installation()))
        .findFirst();
  }

  private static String installationOf(Collection<PhysicalIndex> serving) {
    Map<String, String> examples =
        serving.stream()
            .collect(
                Collectors.toMap(
                    PhysicalIndex::installation,
                    PhysicalIndex::name,
                    (first, other) -> first,
                    TreeMap::new));
    if (examples.size() != 1) {
      throw new BadInputException(
          examples.isEmpty()
              ? "--reclaim: no index that searchsync has built answers to the name of a definition. Check elasticsearch.url and indices-dir, or leave out --reclaim."
              : "--reclaim: %s were built by different installations. Keep only the definitions of one in indices-dir."
                  .formatted(String.join(" and ", examples.values())));
    }
    return examples.keySet().iterator().next();
  }

  /**
   * A pass mends documents, and would never see another analyzer. Only the cluster can put mappings
   * into its own words, so they are compared with those of a scratch index.
   */
  private Lifecycle.Found compare(DocumentModel model, PhysicalIndex index) {
    ObjectNode settings = PhysicalIndices.settings(model, model.definition());
    JsonNode mappings = physical.mappings(index.name());
    List<String> differing =
        ScratchIndex.with(
            cluster,
            model.definition().name(),
            settings,
            model.mappings(),
            scratch ->
                Stream.concat(
                        Changes.between("mappings", mappings, scratch.mappings()).stream(),
                        Changes.between(
                            "settings",
                            fixed(index.settings(), settings),
                            fixed(scratch.settings(), settings))
                            .stream())
                    .map(Plan.Change::path)
                    .filter(path -> !path.startsWith("mappings._meta"))
                    .toList());
    if (!differing.isEmpty()) {
      log.warn(
          "{} is not what its definition gives, in {}. A new generation will replace it.",
          index.name(),
          Failures.printable(String.join(", ", differing)));
      return new Lifecycle.Found(model, index, mappings);
    }
    physical.changeSettings(
        index.name(),
        settings.retain(settings.propertyNames().stream().filter(Changes::isInPlace).toList()));
    return new Lifecycle.Found(model, index, model.mappings());
  }

  /**
   * Of an index's settings, those that a definition sets or may have set, and that only a build can
   * change.
   */
  private static ObjectNode fixed(ObjectNode present, ObjectNode wanted) {
    return present
        .deepCopy()
        .retain(
            present.propertyNames().stream()
                .filter(
                    key ->
                        !Changes.isInPlace(key)
                            && (wanted.has(key)
                                || key.matches(
                                    "index\\.(analysis|sort|similarity|\\w+_pipeline).*")))
                .toList());
  }
}
