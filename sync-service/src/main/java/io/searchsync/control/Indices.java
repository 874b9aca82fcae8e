package io.searchsync.control;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.searchsync.config.BadInputException;
import io.searchsync.base.Failures;
import io.searchsync.schema.definition.Definition;
import io.searchsync.schema.definition.DefinitionParser;
import io.searchsync.schema.document.DocumentModel;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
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
  private final Cache<String, Definition> parsed =
      Caffeine.newBuilder().expireAfterAccess(Duration.ofHours(1)).executor(Runnable::run).build();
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
          "MySQL: the control schema %s has been replaced by another installation's, whose indices are left alone. Put this one's back, or drop the schema and restart."
              .formatted(control.name()));
    }
  }

  private Generation toGeneration(ResultSet row) throws SQLException {
    String index = row.getString("index_name");
    String yaml = row.getString("definition");
    Definition definition =
        parsed.get(
            index + "\n" + yaml,
            key -> DefinitionParser.parse(index, "definition of " + index, yaml));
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
        ControlSchema.instant(row, "created_at"),
        ControlSchema.instant(row, "state_since"));
  }

  /** Adds the index, with no generation, if it is new or was removed. */
  public void add(String index) {
    control
        .sql("INSERT INTO search_index (name) VALUES (?) ON DUPLICATE KEY UPDATE removed = FALSE")
        .param(index)
        .update();
  }

  public Map<Long, Generation.State> addAndLock(String index) {
    add(index);
    return lock(index);
  }

  /** Adds a generation in the state BUILDING. Needs the transaction of {@link #addAndLock}. */
  public long addGeneration(
      DocumentModel model, String physicalName, String physicalUuid, String inherited) {
    Definition definition = model.definition();
    applied.add(definition);
    control
        .sql(
            """
            INSERT INTO generation (index_name, physical_name, physical_uuid, inherited, mappings, definition,
              fingerprint, state, created_at, state_since)
            VALUES (?, ?, ?, ?, ?, ?, ?, 'BUILDING', UTC_TIMESTAMP(3), UTC_TIMESTAMP(3))""")
        .params(definition.name(), physicalName, physicalUuid, inherited)
        .params(model.mappings().toString(), definition.yaml(), model.fingerprint())
        .update();
    return control.insertedId();
  }

  /** False if another instance has recorded these already. */
  public boolean setUuids(long generation, String physicalUuid, String historyUuid) {
    return control
            .sql(
                "UPDATE generation SET physical_uuid = :own, history_uuid = :history WHERE id = :id AND (physical_uuid, history_uuid) <> (:own, :history)")
            .param("own", physicalUuid)
            .param("history", historyUuid)
            .param("id", generation)
            .update()
        > 0;
  }

  /** For a generation of the first release, which did not note what templates gave it. */
  public void setNothingInherited(long generation) {
    control.sql("UPDATE generation SET inherited = '{}' WHERE id = ?").param(generation).update();
  }

  /** A retired generation stays retired, since it has missed changes. */
  public void setState(long generation, Generation.State state, @Nullable String reason) {
    control
        .sql(
            "UPDATE generation SET state = ?, reason = ?, state_since = UTC_TIMESTAMP(3) WHERE id = ? AND state <> 'RETIRED'")
        .param(state.name())
        .param(reason)
        .param(generation)
        .update();
  }

  /** Records DDL on a generation's tables, so that every instance binds its definition again. */
  public void tablesChanged(long generation, String fingerprint) {
    control
        .sql("UPDATE generation SET fingerprint = ?, schema_epoch = schema_epoch + 1 WHERE id = ?")
        .params(fingerprint, generation)
        .update();
  }

  /** Locks the index's row for the transaction, and gives each generation's state as it is now. */
  public Map<Long, Generation.State> lock(String index) {
    control
        .sql("SELECT name FROM search_index WHERE name = ? FOR UPDATE")
        .param(index)
        .query(String.class)
        .optional();
    var states = new TreeMap<Long, Generation.State>();
    control
        .sql("SELECT id, state FROM generation WHERE index_name = ?")
        .param(index)
        .query(
            row -> {
              states.put(row.getLong(1), Generation.State.valueOf(row.getString(2)));
            });
    return states;
  }

  /** Deletes what is stored of a generation, in small steps. */
  public void forget(long generation) {
    while (control
            .sql("DELETE FROM dead_letter WHERE generation = ? LIMIT 5000")
            .param(generation)
            .update()
        > 0) {}
    control.sql("DELETE FROM kept_copy WHERE generation = ?").param(generation).update();
    control.sql("DELETE FROM used_table WHERE generation = ?").param(generation).update();
    control.sql("DELETE FROM debt WHERE generation = ?").param(generation).update();
    control.sql("DELETE FROM generation WHERE id = ?").param(generation).update();
  }

  /** Whether the index was deleted, having no generation left. */
  public boolean forgetIfEmpty(String index) {
    return control.transaction(
        () ->
            lock(index).isEmpty()
                && control.sql("DELETE FROM search_index WHERE name = ?").param(index).update()
                    > 0);
  }

  public void setToRebuild(Definition definition) {
    control
        .sql("UPDATE search_index SET to_rebuild = ? WHERE name = ?")
        .params(definition.yaml(), definition.name())
        .update();
  }

  /** Notes that no rebuild is owed any more, and says whether one was. */
  public boolean takeToRebuild(String index) {
    return control
            .sql(
                "UPDATE search_index SET to_rebuild = NULL WHERE name = ? AND to_rebuild IS NOT NULL")
            .param(index)
            .update()
        > 0;
  }

  /** Only for a definition of the same shape, since readers and capture do not bind again. */
  public void setDefinition(long generation, Definition definition) {
    applied.add(definition);
    control
        .sql("UPDATE generation SET definition = ? WHERE id = ?")
        .params(definition.yaml(), generation)
        .update();
  }

  public void setPaused(String index, boolean paused) {
    control.sql("UPDATE search_index SET paused = ? WHERE name = ?").params(paused, index).update();
  }

  /** A file that still defines the index brings it back at the next start. */
  public void setRemoved(String index) {
    applied.forget(index);
    control
        .sql(
            "UPDATE search_index SET removed = TRUE, paused = FALSE, to_rebuild = NULL WHERE name = ?")
        .param(index)
        .update();
  }

  public void setTopicIds(String index, String ids) {
    control.sql("UPDATE search_index SET topic_ids = ? WHERE name = ?").params(ids, index).update();
  }

  public void setTopicName(String index, String name) {
    control
        .sql("UPDATE search_index SET topic_name = ? WHERE name = ?")
        .params(name, index)
        .update();
  }
}
