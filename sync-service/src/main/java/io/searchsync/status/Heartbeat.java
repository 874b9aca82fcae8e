package io.searchsync.status;

import io.searchsync.apply.LaneWriters;
import io.searchsync.base.Chore;
import io.searchsync.base.Failures;
import io.searchsync.base.Holdups;
import io.searchsync.base.Json;
import io.searchsync.config.Settings;
import io.searchsync.control.CaptureState;
import io.searchsync.control.Debts;
import io.searchsync.control.Home;
import io.searchsync.control.Indices;
import io.searchsync.control.Instances;
import io.searchsync.control.Tasks;
import io.searchsync.control.Waiting;
import io.searchsync.index.IgnoredFiles;
import io.searchsync.kafka.KafkaCluster;
import io.searchsync.source.Timeline;
import io.searchsync.write.WriteGate;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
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
  private final Timeline timeline;
  private final CaptureState capture;
  private final KafkaCluster kafka;
  private final LaneWriters writers;
  private final Holdups holdups;
  private final IgnoredFiles files;
  private final Set<Settings.Role> roles;
  private final Tasks tasks;
  private final Debts debts;
  private final Home home;
  private final WriteGate gate;
  private volatile List<InstanceReport> others = List.of();
  private volatile List<Waiting> waiting = List.of();
  private volatile List<Waiting> owed = List.of();
  private volatile CaptureState.@Nullable Progress captureProgress;
  private volatile long refreshedNanos;
  private volatile long seenTick;

  Heartbeat(
      Instances instances,
      Indices indices,
      Timeline timeline,
      CaptureState capture,
      KafkaCluster kafka,
      LaneWriters writers,
      Holdups holdups,
      IgnoredFiles files,
      Settings settings,
      Tasks tasks,
      Debts debts,
      Home home,
      WriteGate gate) {
    this.gate = gate;
    this.tasks = tasks;
    this.debts = debts;
    this.home = home;
    this.instances = instances;
    this.indices = indices;
    this.timeline = timeline;
    this.capture = capture;
    this.kafka = kafka;
    this.writers = writers;
    this.holdups = holdups;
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
    if (!instances.heartbeat(Json.MAPPER.writeValueAsString(own()))) {
      instances
          .join(kafka.id())
          .ifPresent(
              obstacle -> {
                throw new Failures.Explained(obstacle);
              });
    }
    long tick = timeline.stored();
    refresh();
    seenTick = tick;
    gate.noteOthers(
        tick, others.stream().map(InstanceReport::writing).filter(Objects::nonNull).toList());
    timeline.remember();
    home.follow();
  }

  /** Reads the state of the others now, rather than within the second. */
  public void refresh() {
    indices.refresh();
    others =
        instances.reportsOfOthers().stream()
            .filter(report -> !report.equals("{}"))
            .map(report -> Json.MAPPER.readValue(report, InstanceReport.class))
            .toList();
    CaptureState.Progress progress = capture.progress();
    refreshedNanos = System.nanoTime();
    captureProgress = progress;
    owed = debts.waiting();
    waiting = Stream.concat(tasks.waiting().stream(), owed.stream()).toList();
  }

  boolean owesReconcile(long generation) {
    return owed.stream().anyMatch(debt -> debt.generation() == generation);
  }

  /** The changes that wait in the control schema. */
  List<Waiting> waiting() {
    return waiting;
  }

  /** The age of the oldest change that any instance's writers hold. */
  long writerLagMillis(long generation) {
    return reports().stream()
        .mapToLong(report -> report.lagMillis().getOrDefault(generation, 0L))
        .max()
        .orElse(0);
  }

  /** What the other instances last said, as of the last {@link #refresh}. */
  List<InstanceReport> others() {
    return others;
  }

  /** This instance's first. */
  List<InstanceReport> reports() {
    return Stream.concat(Stream.of(own()), others.stream()).toList();
  }

  /** While MySQL cannot be asked, capture counts as silent. */
  Optional<CaptureState.Progress> captureProgress() {
    Duration unknown = Duration.ofNanos(System.nanoTime() - refreshedNanos).minus(rest());
    return Optional.ofNullable(captureProgress)
        .map(progress -> progress.silentForAnother(Math.max(0, unknown.toMillis())));
  }

  private InstanceReport own() {
    return new InstanceReport(
        roles,
        Stream.concat(holdups.lasting().stream(), writers.stuck().stream()).toList(),
        writers.lagMillis(),
        files.byIndex(),
        gate.writing(seenTick));
  }
}
