package io.searchsync.check;

import io.searchsync.config.BadInputException;
import io.searchsync.config.ConfigFile;
import io.searchsync.config.ElasticsearchSettings;
import io.searchsync.schema.definition.Definition;
import io.searchsync.search.IndexName;
import io.searchsync.search.SearchCluster;
import io.searchsync.search.SearchException;
import io.searchsync.trial.Sample;
import io.searchsync.trial.Trial;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Asks the search cluster what it would make of a definition. Leaves nothing there. */
final class ClusterCheck implements AutoCloseable {
  private final ConfigFile config;
  private final SearchCluster cluster;

  ClusterCheck(ConfigFile config) {
    this.config = config;
    cluster = new SearchCluster(config);
    try {
      cluster.checkAccess();
    } catch (RuntimeException e) {
      close();
      throw e instanceof SearchException
          ? new BadInputException(
              "%s: %s. Check the address, http or https, and that the cluster runs."
                  .formatted(config.place("elasticsearch.url"), e.getMessage()))
          : e;
    }
  }

  /** Whether the index's name is free or ours, and may be used by this account. */
  List<String> nameProblems(Definition definition) {
    String name = definition.name();
    String place = definition.source().place();
    String noPrivilege = Trial.lacksPrivileges(definition);
    try {
      ElasticsearchSettings login = config.settings().elasticsearch();
      var wanted = new IndexName(cluster, name);
      if ((login.user() != null || login.apiKey() != null) && wanted.lacksPrivileges()) {
        return List.of(noPrivilege);
      }
      if (config.settings().reindex().takeOver().contains(name)) {
        return List.of();
      }
      return wanted.isForeign()
          ? List.of(
              "%s: the cluster has an index or alias named %s that searchsync did not create. Rename the file, or take the name over with reindex.take-over or searchsync apply --take-over."
                  .formatted(place, name))
          : definition.aliases().stream()
              .filter(alias -> new IndexName(cluster, alias.name()).isForeign())
              .map(
                  alias ->
                      "%s: the name %s is in use for an index that searchsync did not create. Choose another alias, or remove it there."
                          .formatted(alias.place(), alias.name()))
              .toList();
    } catch (SearchException e) {
      if (e.lacksIndexPrivilege()) {
        return List.of(noPrivilege);
      }
      throw e;
    }
  }

  /**
   * @param sample null if the definition does not fit its tables
   */
  Trial.Outcome trial(Definition definition, @Nullable Sample sample) {
    return sample == null ? Trial.ofUnbound(cluster, definition) : Trial.of(cluster, sample);
  }

  @Override
  public void close() {
    try {
      cluster.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
