package io.searchsync.config;

import java.time.Duration;
import java.util.List;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * @param keepPrevious how long the previous generation stays current, ready for a rollback
 * @param dropDelay how long after its last write a retired generation is dropped; a late write
 *     would otherwise create it again
 * @param takeOver indices whose files may take their name from an alias or index that searchsync
 *     did not create; an index of that name is deleted once its replacement is verified
 */
public record ReindexSettings(
    @DefaultValue("24h") Duration keepPrevious,
    @DefaultValue("5m") Duration dropDelay,
    @DefaultValue List<String> takeOver) {

  public ReindexSettings {
    Require.atLeast(keepPrevious, Duration.ZERO, "keep-previous");
    Require.atLeast(dropDelay, Duration.ofSeconds(1), "drop-delay");
  }
}
