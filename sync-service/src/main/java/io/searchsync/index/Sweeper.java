package io.searchsync.index;

import io.searchsync.base.Chore;
import io.searchsync.base.Holdups;
import io.searchsync.config.ReindexSettings;
import io.searchsync.config.Settings;
import io.searchsync.control.Generation;
import io.searchsync.control.Indices;
import io.searchsync.control.Jobs;
import io.searchsync.control.SearchIndex;
import io.searchsync.kafka.LaneTopics;
import io.searchsync.search.PhysicalIndices;
import io.searchsync.search.SearchException;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Retires the previous generation when its time is up, and drops what is no longer written to. */
@Component
class Sweeper implements Chore {
  private static final Logger log = LoggerFactory.getLogger(Sweeper.class);
  private static final Duration JOBS_KEPT = Duration.ofDays(30);
  private static final Duration STRAY_SEARCH = Duration.ofMinutes(1);

  /** An index this young may be about to get its generation. */
  private static final Duration STRAY_AGE = Duration.ofMinutes(10);

  private final Lifecycle lifecycle;
  private final Indices indices;
  private final Jobs jobs;
  private final PhysicalIndices physical;
  private final Aliases aliases;
  private final LaneTopics topics;
  private final Holdups holdups;
  private final ReindexSettings settings;
  private Instant nextStraySearch = Instant.MIN;

  Sweeper(
      Indices indices,
      Jobs jobs,
      PhysicalIndices physical,
      Aliases aliases,
      LaneTopics topics,
      Holdups holdups,
      Settings settings,
      Lifecycle lifecycle) {
    this.lifecycle = lifecycle;
    this.indices = indices;
    this.jobs = jobs;
    this.physical = physical;
    this.aliases = aliases;
    this.topics = topics;
    this.holdups = holdups;
    this.settings = settings.reindex();
  }

  @Override
  public String activity() {
    return "dropping old generations";
  }

  @Override
  public Duration rest() {
    return Duration.ofSeconds(2);
  }

  @Override
  public void run() {
    Instant now = Instant.now();
    for (SearchIndex index :
        Stream.concat(indices.all().stream(), indices.removed().stream()).toList()) {
      for (Generation generation : index.generations()) {
        try {
          age(generation, Duration.between(generation.stateSince(), now));
        } catch (SearchException e) {
          // A block or a running snapshot keeps one index from being dropped, and stalls nothing.
          holdups.report(generation.id(), activity(), e);
        }
      }
    }
    for (SearchIndex index : indices.removed()) {
      if (index.generations().isEmpty() && lifecycle.forgetIfEmpty(index.name())) {
        topics.delete(index.name(), index.topicName());
      }
    }
    if (now.isAfter(nextStraySearch)) {
      for (SearchIndex index : indices.refresh().all()) {
        try {
          dropStrays(index, now);
        } catch (SearchException e) {
          log.debug("Strays of index {} are left for the next search", index.name(), e);
        }
      }
      jobs.forgetOlderThan(JOBS_KEPT);
      nextStraySearch = now.plus(STRAY_SEARCH);
    }
  }

  private void age(Generation generation, Duration inState) {
    if (generation.state() == Generation.State.PREVIOUS
        && inState.compareTo(settings.keepPrevious()) > 0) {
      lifecycle.change(
          generation.index(),
          states -> {
            if (jobs.holding(Reindexer.exclusion(generation.index()))
                .filter(job -> job.generation() == generation.id())
                .isEmpty()) {
              states.expire(generation.id());
            }
          });
    } else if (generation.state() == Generation.State.RETIRED
        && inState.compareTo(settings.dropDelay()) > 0
        && !answersSearches(generation)
        && !awaitsRebuild(generation)) {
      physical.drop(generation.physicalName());
      lifecycle.forget(generation.id());
      log.info("Dropped generation {} of index {}", generation.id(), generation.index());
    }
  }

  /** Its row tells the operator why the index is empty. */
  private boolean awaitsRebuild(Generation retired) {
    return indices.find(retired.index()).map(SearchIndex::toRebuild).isPresent();
  }

  /**
   * The guard puts a stray alias back. Until it has, or while nothing else could serve, the index
   * stays.
   */
  private boolean answersSearches(Generation retired) {
    return indices.find(retired.index()).isPresent() && aliases.leadsTo(retired);
  }

  /** A crash can leave an index that never got its generation. */
  private void dropStrays(SearchIndex index, Instant now) {
    String prefix = aliases.physicalPrefix(index.name());
    String oldEnough = Reindexer.STAMP.format(now.minus(STRAY_AGE));
    Set<String> known =
        index.generations().stream().map(Generation::physicalName).collect(Collectors.toSet());
    for (String name : physical.withoutAliases(prefix)) {
      if (name.substring(prefix.length()).matches("[-_]\\d{8}t\\d{9}")
          && name.substring(prefix.length() + 1).compareTo(oldEnough) < 0
          && !known.contains(name)) {
        physical.drop(name);
        log.info("Dropped {}, which belongs to no generation", name);
      }
    }
  }
}
