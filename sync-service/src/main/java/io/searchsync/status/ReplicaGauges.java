package io.searchsync.status;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.searchsync.config.MysqlLogin;
import io.searchsync.config.Settings;
import io.searchsync.source.ServerStatus;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import org.springframework.stereotype.Component;

/** How each MySQL server that is read stands, as metrics. A primary shows 0. */
@Component
class ReplicaGauges {
  private final SourceWatch watch;
  private final MeterRegistry registry;

  ReplicaGauges(SourceWatch watch, MeterRegistry registry, Settings settings) {
    this.watch = watch;
    this.registry = registry;
    register(ServerStatus.Role.SOURCE, settings.mysql().login());
    settings.mysql().replicaLogin().ifPresent(login -> register(ServerStatus.Role.SCANS, login));
  }

  private void register(ServerStatus.Role role, MysqlLogin login) {
    Tags tags = Tags.of("role", role.name().toLowerCase(Locale.ROOT), "server", login.address());
    Gauge.builder(
            "searchsync.replica.lag.seconds",
            () -> figure(role, server -> server.lagMillis() / 1000.0))
        .description("How far a replica is behind")
        .tags(tags)
        .register(registry);
    Gauge.builder(
            "searchsync.replica.stopped",
            () -> figure(role, server -> server.problem() == null ? 0 : 1))
        .description("1 while the source's replication is stopped, or scans are paused")
        .tags(tags)
        .register(registry);
  }

  private double figure(ServerStatus.Role role, ToDoubleFunction<ServerStatus> figure) {
    return watch.servers().stream()
        .filter(server -> server.role() == role)
        .mapToDouble(figure)
        .findFirst()
        .orElse(Double.NaN);
  }
}
