package io.searchsync.status;

import io.searchsync.base.Cure;
import io.searchsync.base.Holdups;
import io.searchsync.config.Settings;
import io.searchsync.control.Generation;
import io.searchsync.control.SearchIndex;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Each index's state and lag, from memory alone, so that they can be told during any outage. */
@Component
public class Conditions {
  /**
   * @param reason why it is stalled, or what holds up its reindex
   */
  public record Condition(
      IndexStatus.State state, @Nullable String reason, long lagMillis, long captureLagMillis) {}

  /** Longer than a takeover takes. */
  private static final Duration CAPTURE_SILENCE = Duration.ofSeconds(20);

  private final Heartbeat heartbeat;
  private final Readiness readiness;
  private final Lags lags;
  private final SourceWatch servers;

  Conditions(Heartbeat heartbeat, Readiness readiness, Lags lags, SourceWatch servers) {
    this.servers = servers;
    this.lags = lags;
    this.heartbeat = heartbeat;
    this.readiness = readiness;
  }

  public Condition of(SearchIndex index) {
    List<InstanceReport> reports = heartbeat.reports();
    Generation main = index.main().orElse(null);
    long captureLag = lags.captureMillis();
    if (main == null) {
      return new Condition(
          IndexStatus.State.STALLED,
          ignoredFile(index).orElseGet(() -> whyEmpty(index, reports)),
          captureLag,
          captureLag);
    }
    long lag = lags.millis(main);
    if (index.paused()) {
      return new Condition(IndexStatus.State.PAUSED, null, lag, captureLag);
    }
    Optional<String> stall =
        stall(reports)
            .or(() -> holdup(reports, main.id()))
            .or(() -> servers.scansPaused().filter(why -> awaitsScan(main)));
    if (stall.isPresent()) {
      return new Condition(IndexStatus.State.STALLED, stall.get(), lag, captureLag);
    }
    if (main.state() == Generation.State.READY && main.reason() != null) {
      return new Condition(IndexStatus.State.STALLED, main.reason(), lag, captureLag);
    }
    if (main.state() != Generation.State.SERVING) {
      String next =
          main.state() == Generation.State.READY
              ? "Generation %d is ready, and waits for %s"
                  .formatted(main.id(), Cure.SWITCH.of(index.name()))
              : null;
      return new Condition(IndexStatus.State.LOADING, next, lag, captureLag);
    }
    Optional<OutdatedMapping> outdated = OutdatedMapping.of(index);
    if (outdated.filter(OutdatedMapping::stuck).isPresent()) {
      return new Condition(IndexStatus.State.STALLED, outdated.get().reason(), lag, captureLag);
    }
    Optional<Generation> building = index.in(Generation.State.BUILDING);
    if (building.isEmpty() && outdated.isEmpty()) {
      return new Condition(IndexStatus.State.LIVE, null, lag, captureLag);
    }
    Optional<String> reason =
        building
            .flatMap(next -> holdup(reports, next.id()).or(servers::scansPaused))
            .or(() -> outdated.map(OutdatedMapping::reason));
    return new Condition(IndexStatus.State.REINDEXING, reason.orElse(null), lag, captureLag);
  }

  /** Whether documents are missing or wrong until a load or a pass has run. */
  private boolean awaitsScan(Generation main) {
    return main.state() == Generation.State.BUILDING || heartbeat.owesReconcile(main.id());
  }

  /** Why the index's file, on any instance, is not what the index is built from. */
  Optional<String> ignoredFile(SearchIndex index) {
    return heartbeat.reports().stream()
        .flatMap(
            report ->
                Optional.ofNullable(report.ignoredFiles())
                    .map(files -> files.get(index.name()))
                    .stream())
        .findFirst();
  }

  private static String whyEmpty(SearchIndex index, List<InstanceReport> reports) {
    Optional<Generation> last = index.newest();
    String cure =
        index.toRebuild() == null
            ? "Apply its definition again, or remove the index."
            : last.flatMap(found -> holdup(reports, found.id()))
                .map("It cannot be rebuilt yet. "::concat)
                .orElse("It is about to be rebuilt.");
    return "It has no generation%s. %s"
        .formatted(
            last.map(found -> ": " + found.reason()).orElse("").replaceFirst("\\.$", ""), cure);
  }

  /** What holds up every index. */
  Optional<String> stall() {
    return stall(heartbeat.reports());
  }

  /** Whether this instance's own probe has found the server out of reach. */
  boolean unreachable(String probe) {
    return heartbeat.reports().get(0).holdups().stream()
        .anyMatch(holdup -> holdup.activity().equals(probe));
  }

  private Optional<String> stall(List<InstanceReport> reports) {
    return readiness
        .doubt()
        .or(() -> holdup(reports, Holdups.EVERYTHING))
        .or(() -> Optional.ofNullable(servers.source().problem()))
        .or(() -> missingRole(reports))
        .or(this::silentCapture);
  }

  private static Optional<String> holdup(List<InstanceReport> reports, long generation) {
    return reports.stream()
        .flatMap(report -> report.holdups().stream())
        .filter(holdup -> holdup.generation() == generation)
        .min(Comparator.comparing(Holdups.Holdup::rank))
        .map(Holdups.Holdup::reason);
  }

  private static Optional<String> missingRole(List<InstanceReport> reports) {
    return Stream.of(Settings.Role.values())
        .filter(role -> reports.stream().noneMatch(report -> report.roles().contains(role)))
        .findFirst()
        .map(role -> "No running instance has the role " + role.name().toLowerCase(Locale.ROOT));
  }

  private Optional<String> silentCapture() {
    return heartbeat
        .captureProgress()
        .filter(
            progress ->
                Math.min(progress.silentMillis(), readiness.age().toMillis())
                    > CAPTURE_SILENCE.toMillis())
        .map(
            progress ->
                "Capture: nothing has come from the MySQL binlog for %d s"
                    .formatted(progress.silentMillis() / 1000));
  }
}
