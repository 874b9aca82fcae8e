package io.searchsync.config;

import java.time.Duration;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * @param limit most entries kept for one generation; past it the index owes a reconcile instead
 * @param retryEvery how often entries are replayed unasked
 */
public record DeadLetterSettings(
    @DefaultValue("100000") int limit, @DefaultValue("15m") Duration retryEvery) {

  public DeadLetterSettings {
    Require.between(limit, 1, 10_000_000, "limit");
    Require.atLeast(retryEvery, Duration.ofSeconds(1), "retry-every");
  }
}
