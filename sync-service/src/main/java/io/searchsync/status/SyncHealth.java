package io.searchsync.status;

import io.searchsync.control.Indices;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.stereotype.Component;

/**
 * Down while any index is stalled. It is in neither probe's group: a restart would not mend a
 * server.
 */
@Component
class SyncHealth implements HealthIndicator {
  private final Readiness readiness;
  private final Indices indices;
  private final Conditions conditions;

  SyncHealth(Readiness readiness, Indices indices, Conditions conditions) {
    this.readiness = readiness;
    this.indices = indices;
    this.conditions = conditions;
  }

  @Override
  public Health health() {
    if (!readiness.isReady()) {
      return Health.outOfService().build();
    }
    boolean stalled =
        conditions.stall().isPresent()
            || indices.all().stream()
                .anyMatch(
                    index ->
                        index.main().isPresent()
                            && conditions.of(index).state() == IndexStatus.State.STALLED);
    return stalled ? Health.down().build() : Health.up().build();
  }
}
