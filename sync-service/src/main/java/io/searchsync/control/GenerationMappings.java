package io.searchsync.control;

import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Records whether each generation's mappings still fit its tables. */
@Component
public class GenerationMappings {
  private final ControlSchema control;

  GenerationMappings(ControlSchema control) {
    this.control = control;
  }

  /** For a generation of the first release, which did not store them. */
  public void setBuiltWith(long generation, String mappings) {
    control
        .sql("UPDATE generation SET mappings = ? WHERE id = ? AND mappings IS NULL")
        .params(mappings, generation)
        .update();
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
  }

  /** True for only one caller, until the generation is outdated in another way. */
  public boolean tryRebuild(long generation) {
    return control
            .sql(
                "UPDATE generation SET rebuild_tried = TRUE WHERE id = ? AND outdated IS NOT NULL AND NOT rebuild_tried")
            .param(generation)
            .update()
        > 0;
  }
}
