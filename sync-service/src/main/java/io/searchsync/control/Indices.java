package io.searchsync.control;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.searchsync.base.Failures;
import io.searchsync.base.Json;
import io.searchsync.config.BadInputException;
import io.searchsync.schema.definition.Definition;
import io.searchsync.schema.definition.DefinitionParser;
import io.searchsync.schema.definition.NamedJoins;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;

/**
 * Indices and their generations. Reads come from the last {@link #refresh}, so they work while
 * MySQL is down.
 */
@Component
public class Indices {
  private record View(
      Map<String, SearchIndex> byName, Map<Long, Generation> byId, List<SearchIndex> removed) {}

  private final ControlSchema control;
  private final AppliedDefinitions applied;
  private final Cache<List<String>, Definition> parsed =
      Caffeine.newBuilder().expireAfterAccess(Duration.ofHours(1)).executor(Runnable::run).build();
  private final Runnable refresher = this::refresh;
  private volatile View view = new View(Map.of(), Map.of(), List.of());

  Indices(ControlSchema control, AppliedDefinitions applied) {
    this.control = control;
    this.applied = applied;
  }

  public Collection<SearchIndex> all() {
    return view.byName().values();
  }

  /** Removed indices that are still to be cleared away. No other read shows them. */
  public List<SearchIndex> removed() {
    return view.removed();
  }

  public Optional<SearchIndex> find(String name) {
    return Optional.ofNullable(view.byName().get(name));
  }

  public SearchIndex require(String name) {
    return find(name).orElseThrow(() -> new NoSuchIndex(name, view.byName().keySet()));
  }

  /** See {@link SearchIndex#main}. */
  public Generation requireMain(String name) {
    return require(name)
        .main()
        .orElseThrow(
            () ->
                new BadInputException(
                    "Index %s has no generation. Apply its definition again.".formatted(name)));
  }

  public Optional<Generation> generation(long id) {
    return Optional.ofNullable(view.byId().get(id));
  }

  /** As {@link #generation}, but asks MySQL about one that was made since the last refresh. */
  public Optional<Generation> lookUp(long id) {
    return generation(id).or(() -> refresh().generation(id));
  }

  public List<Generation> currentGenerations() {
    return view.byId().values().stream().filter(Generation::current).toList();
  }

  /** Not for use inside a transaction: other threads would see what may yet roll back. */
  public synchronized Indices refresh() {
    var byId = new LinkedHashMap<Long, Generation>();
    control
        .sql("SELECT * FROM generation ORDER BY id")
        .query((row, n) -> toGeneration(row))
        .list()
        .forEach(generation -> byId.put(generation.id(), generation));
    byId.values().forEach(this::requireOwn);
    Map<String, List<Generation>> grouped =
        byId.values().stream().collect(Collectors.groupingBy(Generation::index));
    var byName = new TreeMap<String, SearchIndex>();
    var removed = new ArrayList<SearchIndex>();
    control
        .sql("SELECT * FROM search_index")
        .query(
            row -> {
              String name = row.getString("name");
              var index =
                  new SearchIndex(
                      name,
                      row.getBoolean("paused"),
                      row.getString("to_rebuild"),
                      row.getString("topic_ids"),
                      row.getString("topic_name"),
                      grouped.getOrDefault(name, List.of()));
              if (row.getBoolean("removed")) {
                removed.add(index);
              } else {
                byName.put(name, index);
              }
            });
    view = new View(byName, byId, removed);
    return this;
  }

  /** A dump of another installation may have been restored over this one's control schema. */
  private void requireOwn(Generation generation) {
    if (!generation.physicalName().startsWith(generation.index() + "-" + control.installation())) {
      throw new Failures.Explained(
          "MySQL: %s has been replaced by another installation's, whose indices are left alone. Put this one's back, or drop the schema and restart."
              .formatted(control.store()));
    }
  }

  private Generation toGeneration(ResultSet row) throws SQLException {
    String index = row.getString("index_name");
    String yaml = row.getString("definition");
    String joins = Objects.requireNonNullElse(row.getString("named_joins"), "[]");
    Definition definition =
        parsed.get(
            List.of(index, yaml, joins),
            key ->
                DefinitionParser.parse(index, "definition of " + index, yaml)
                    .with(
                        new NamedJoins(
                            Set.of(Json.MAPPER.readValue(joins, String[].class)), true)));
    return new Generation(
        row.getLong("id"),
        index,
        row.getString("physical_name"),
        row.getString("physical_uuid"),
        row.getString("history_uuid"),
        row.getString("inherited"),
        row.getString("mappings"),
        row.getString("outdated"),
        row.getBoolean("rebuild_tried"),
        definition,
        row.getString("fingerprint"),
        row.getInt("schema_epoch"),
        Generation.State.valueOf(row.getString("state")),
        row.getString("reason"),
        row.getBoolean("dead_letters_overflowed"),
        row.getBoolean("followed"),
        ControlSchema.instant(row, "created_at"),
        ControlSchema.instant(row, "state_since"));
  }

  /** Adds the index, with no generation, if it is new or was removed. */
  public void add(String index) {
    control
        .sql("INSERT INTO search_index (name) VALUES (?) ON DUPLICATE KEY UPDATE removed = FALSE")
        .param(index)
        .update();
    changed();
  }

  /** Locks the index's row for the transaction. */
  public void lock(String index) {
    control
        .sql("SELECT name FROM search_index WHERE name = ? FOR UPDATE")
        .param(index)
        .query(String.class)
        .optional();
  }

  public void delete(String index) {
    control.sql("DELETE FROM search_index WHERE name = ?").param(index).update();
    changed();
  }

  public void setToRebuild(Definition definition) {
    control
        .sql("UPDATE search_index SET to_rebuild = ? WHERE name = ?")
        .params(definition.yaml(), definition.name())
        .update();
    changed();
  }

  /** Notes that no rebuild is owed any more, and says whether one was. */
  public boolean takeToRebuild(String index) {
    boolean owed =
        control
                .sql(
                    "UPDATE search_index SET to_rebuild = NULL WHERE name = ? AND to_rebuild IS NOT NULL")
                .param(index)
                .update()
            > 0;
    changed();
    return owed;
  }

  public void setPaused(String index, boolean paused) {
    control.sql("UPDATE search_index SET paused = ? WHERE name = ?").params(paused, index).update();
    changed();
  }

  /** A file that still defines the index brings it back at the next start. */
  public void setRemoved(String index) {
    applied.forget(index);
    control
        .sql(
            "UPDATE search_index SET removed = TRUE, paused = FALSE, to_rebuild = NULL WHERE name = ?")
        .param(index)
        .update();
    changed();
  }

  public void setTopicIds(String index, String ids) {
    control.sql("UPDATE search_index SET topic_ids = ? WHERE name = ?").params(ids, index).update();
    changed();
  }

  public void setTopicName(String index, String name) {
    control
        .sql("UPDATE search_index SET topic_name = ? WHERE name = ?")
        .params(name, index)
        .update();
    changed();
  }

  /** Refreshes once the caller's transaction has committed. */
  void changed() {
    control.afterCommit(refresher);
  }

  /** Tells other instances that someone waits for the index's counters up to this tick. */
  public void setAwaitedTick(String index, long tick) {
    control
        .sql("UPDATE search_index SET awaited_tick = ? WHERE name = ?")
        .params(tick, index)
        .update();
  }

  public List<Map.Entry<String, Long>> awaitedTicks() {
    return control
        .sql("SELECT name, awaited_tick FROM search_index")
        .query((row, n) -> Map.entry(row.getString(1), row.getLong(2)))
        .list();
  }

  /** Those whose consumer offsets may still be of version 1. */
  public Set<String> withUnsignedOffsets() {
    return control
        .sql("SELECT name FROM search_index WHERE unsigned_offsets")
        .query((row, n) -> row.getString(1))
        .set();
  }

  /** Does nothing while an instance of version 1, which has no run in its id, may yet commit. */
  public void setOffsetsSigned() {
    control
        .sql(
            "UPDATE search_index SET unsigned_offsets = FALSE WHERE NOT EXISTS ("
                + Instances.ALIVE
                + " AND id NOT LIKE '%-%')")
        .update();
  }
}
