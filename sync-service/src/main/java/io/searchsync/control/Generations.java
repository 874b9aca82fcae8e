package io.searchsync.control;

import io.searchsync.base.Json;
import io.searchsync.schema.definition.Definition;
import io.searchsync.schema.document.DocumentModel;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;

/**
 * The generation table. Its rows are read through {@link Indices}, which shows each change once it
 * has committed.
 */
@Component
public class Generations {
  /** What a read must know afresh, since another instance may just have changed it. */
  public record Marks(int schemaEpoch, boolean hasDeadLetters, boolean hasKeptCopies) {}

  private final ControlSchema control;
  private final Indices indices;
  private final AppliedDefinitions applied;
  private final String self;

  Generations(
      ControlSchema control, Indices indices, AppliedDefinitions applied, Instances instances) {
    self = instances.self();
    this.control = control;
    this.indices = indices;
    this.applied = applied;
  }

  /**
   * @throws GenerationGone if it is retired
   */
  public Marks marks(long generation) {
    return control
        .sql(
            """
        SELECT schema_epoch, EXISTS (SELECT 1 FROM dead_letter d WHERE d.generation = g.id),
          EXISTS (SELECT 1 FROM kept_copy k WHERE k.generation = g.id)
        FROM generation g WHERE state <> 'RETIRED' AND id = ?""")
        .param(generation)
        .query((row, n) -> new Marks(row.getInt(1), row.getBoolean(2), row.getBoolean(3)))
        .optional()
        .orElseThrow(() -> new GenerationGone(generation));
  }

  /** As they are stored now, by id. */
  public Map<Long, Generation.State> states(String index) {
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

  /** Adds a generation in the state BUILDING. Needs its index's lock. */
  public long add(
      DocumentModel model,
      JsonNode mappings,
      String physicalName,
      String physicalUuid,
      String inherited) {
    Definition definition = model.definition();
    applied.add(definition);
    control
        .sql(
            """
            INSERT INTO generation (index_name, physical_name, physical_uuid, inherited, mappings, definition,
              named_joins, fingerprint, state, created_at, state_since)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, 'BUILDING', UTC_TIMESTAMP(3), UTC_TIMESTAMP(3))""")
        .params(definition.name(), physicalName, physicalUuid, inherited)
        .params(mappings.toString(), definition.yaml(), namedJoins(definition), model.fingerprint())
        .update();
    indices.changed();
    return control.insertedId();
  }

  /** For a generation of the first release, which did not note what templates gave it. */
  public void setNothingInherited(long generation) {
    control.sql("UPDATE generation SET inherited = '{}' WHERE id = ?").param(generation).update();
    indices.changed();
  }

  /** Does nothing unless this instance is the one that captures, for only then is it true. */
  public void setFollowed(List<Long> ids) {
    control
        .sql(
            "UPDATE generation SET followed = TRUE WHERE id IN (:ids) AND :instance = (SELECT owner FROM capture)")
        .param("ids", ids)
        .param("instance", self)
        .update();
    indices.changed();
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
    indices.changed();
  }

  /** Records DDL on a generation's tables, so that every instance binds its definition again. */
  public void tablesChanged(long generation, String fingerprint) {
    control
        .sql("UPDATE generation SET fingerprint = ?, schema_epoch = schema_epoch + 1 WHERE id = ?")
        .params(fingerprint, generation)
        .update();
    indices.changed();
  }

  /**
   * Every instance's readers bind the new definition, and so does capture. Its index must have its
   * mappings by now.
   */
  public void setDefinition(long generation, DocumentModel model) {
    Definition definition = model.definition();
    applied.add(definition);
    control
        .sql(
            """
     UPDATE generation SET definition = ?, named_joins = ?, schema_epoch = schema_epoch + 1, outdated = NULL,
       mappings = CASE WHEN mappings IS NULL THEN NULL ELSE ? END WHERE id = ?""")
        .params(definition.yaml(), namedJoins(definition), model.mappings().toString(), generation)
        .update();
    indices.changed();
  }

  /** Whether what is stored now is the definition that this was read with. */
  public boolean hasDefinition(Generation generation) {
    return control
        .sql("SELECT definition, COALESCE(named_joins, '[]') FROM generation WHERE id = ?")
        .param(generation.id())
        .query((row, n) -> List.of(row.getString(1), row.getString(2)))
        .optional()
        .filter(
            List.of(generation.definition().yaml(), namedJoins(generation.definition()))::equals)
        .isPresent();
  }

  private static String namedJoins(Definition definition) {
    return Json.MAPPER.writeValueAsString(new TreeSet<>(definition.namedJoins().paths()));
  }

  /** False if another instance has recorded these already. */
  public boolean setUuids(long generation, String physicalUuid, String historyUuid) {
    boolean done =
        control
                .sql(
                    "UPDATE generation SET physical_uuid = :own, history_uuid = :history WHERE id = :id AND (physical_uuid, history_uuid) <> (:own, :history)")
                .param("own", physicalUuid)
                .param("history", historyUuid)
                .param("id", generation)
                .update()
            > 0;
    indices.changed();
    return done;
  }

  /** For a generation of the first release, which did not store them. */
  public void setBuiltWith(long generation, String mappings) {
    control
        .sql("UPDATE generation SET mappings = ? WHERE id = ? AND mappings IS NULL")
        .params(mappings, generation)
        .update();
    indices.changed();
  }

  /** Does nothing if the tables have changed again since {@code judged} was read. */
  public void setOutdated(Generation judged, @Nullable String outdated) {
    control
        .sql(
            "UPDATE generation SET outdated = :outdated, rebuild_tried = FALSE WHERE id = :id AND schema_epoch = :epoch AND NOT outdated <=> :outdated")
        .param("outdated", outdated)
        .param("id", judged.id())
        .param("epoch", judged.schemaEpoch())
        .update();
    indices.changed();
  }

  /** True for only one caller, until the generation is outdated in another way. */
  public boolean tryRebuild(long generation) {
    boolean done =
        control
                .sql(
                    "UPDATE generation SET rebuild_tried = TRUE WHERE id = ? AND outdated IS NOT NULL AND NOT rebuild_tried")
                .param(generation)
                .update()
            > 0;
    indices.changed();
    return done;
  }

  /** False if it was so already. */
  boolean setDeadLettersOverflowed(long generation, boolean overflowed) {
    boolean done =
        control
                .sql(
                    "UPDATE generation SET dead_letters_overflowed = ? WHERE id = ? AND dead_letters_overflowed <> ?")
                .params(overflowed, generation, overflowed)
                .update()
            > 0;
    if (done) {
      indices.changed();
    }
    return done;
  }

  public void delete(long generation) {
    control.sql("DELETE FROM generation WHERE id = ?").param(generation).update();
    indices.changed();
  }
}
