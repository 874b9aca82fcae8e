package io.searchsync.status;

import io.searchsync.config.Settings;
import io.searchsync.control.CaptureState;
import io.searchsync.control.Indices;
import io.searchsync.control.Instances;
import io.searchsync.control.SourceClock;
import io.searchsync.lanes.KafkaCluster;
import io.searchsync.lanes.LaneWriters;
import io.searchsync.reindex.IgnoredFiles;
import io.searchsync.runtime.Chore;
import io.searchsync.runtime.Failures;
import io.searchsync.runtime.Json;
import io.searchsync.runtime.Troubles;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Keeps this instance's lease, and its view of the indices and of the other instances. */
@Component
public class Heartbeat implements Chore {
  private final Instances instances;
  private final Indices indices;
  private final SourceClock clock;
  private final CaptureState capture;
  private final KafkaCluster kafka;
  private final LaneWriters writers;
  private final Troubles troubles;
  private final IgnoredFiles files;
  private final Set<Settings.Role> roles;
  private volatile List<InstanceReport> others = List.of();
  private volatile CaptureState.@Nullable Progress captureProgress;

  Heartbeat(
      Instances instances,
      Indices indices,
      SourceClock clock,
      CaptureState capture,
      KafkaCluster kafka,
      LaneWriters writers,
      Troubles troubles,
      IgnoredFiles files,
      Settings settings) {
    this.instances = instances;
    this.indices = indices;
    this.clock = clock;
    this.capture = capture;
    this.kafka = kafka;
    this.writers = writers;
    this.troubles = troubles;
    this.files = files;
    roles = settings.roles();
  }

  @Override
  public String activity() {
    return "keeping the lease";
  }

  @Override
  public Duration rest() {
    return Duration.ofSeconds(1);
  }

  @Override
  public boolean onEveryInstance() {
    return true;
  }

  @Override
  public void run() {
    if (!instances.heartbeat(Json.MAPPER.writeValueAsString(own()))
        && !instances.join(kafka.id())) {
      throw new Failures.Explained(
          "Kafka: another instance has taken over, and uses another cluster or its own embedded broker");
    }
    refresh();
    clock.remember();
  }

  /** Reads the state of the others now, rather than within the second. */
  public void refresh() {
    indices.refresh();
    others =
        instances.reportsOfOthers().stream()
            .filter(report -> !report.equals("{}"))
            .map(report -> Json.MAPPER.readValue(report, InstanceReport.class))
            .toList();
    captureProgress = capture.progress();
  }

  /** This instance's first. */
  List<InstanceReport> reports() {
    return Stream.concat(Stream.of(own()), others.stream()).toList();
  }

  Optional<CaptureState.Progress> captureProgress() {
    return Optional.ofNullable(captureProgress);
  }

  private InstanceReport own() {
    return new InstanceReport(
        roles,
        Stream.concat(troubles.lasting().stream(), writers.stuck().stream()).toList(),
        writers.lagMillis(),
        files.byIndex());
  }
}
