package io.searchsync.reconcile;

import io.searchsync.control.SourceClock;
import io.searchsync.job.Pace;
import io.searchsync.reconciler.Copy;
import io.searchsync.reconciler.Drift;
import io.searchsync.reconciler.Expected;
import io.searchsync.search.PhysicalIndices;
import io.searchsync.write.DocumentWriter;
import io.searchsync.write.Stale;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Puts drift into a report, and repairs it through the one write path. */
@Component
class Findings {
  private static final int FIELDS_PER_SAMPLE = 20;
  private static final int MAX_SAMPLE_TEXT = 600;

  private final Sides sides;
  private final SourceClock clock;
  private final DocumentWriter writer;
  private final Pace pace;
  private final PhysicalIndices physical;

  Findings(
      Sides sides, SourceClock clock, DocumentWriter writer, Pace pace, PhysicalIndices physical) {
    this.physical = physical;
    this.sides = sides;
    this.clock = clock;
    this.writer = writer;
    this.pace = pace;
  }

  /** Comes before the repair, which would leave the samples no difference to show. */
  void describe(long generation, List<Drift> drift, Report report) {
    report.add(
        drift,
        one ->
            new Report.Sample(
                cut(one.id()),
                Report.name(one.kind()),
                one.kind() == Drift.Kind.STALE ? fields(generation, one.id()) : List.of(),
                note(one)));
  }

  void repair(long generation, List<Drift> drift, Report report, Runnable beforeEachPage) {
    long tick = clock.tick();
    for (int from = 0; from < drift.size(); ) {
      beforeEachPage.run();
      List<Drift> page = drift.subList(from, Math.min(drift.size(), from + pace.pageSize(0)));
      int refused =
          writer
              .write(
                  generation,
                  page.stream().flatMap(one -> everywhere(one.id(), one.copies())).toList(),
                  tick)
              .size();
      report.repaired += page.size() - refused;
      report.deadLettered += refused;
      from += page.size();
    }
  }

  void makeSearchable(long generation) {
    physical.refresh(sides.generation(generation).physicalName());
  }

  /** What rewrites a document and removes its copies under any other routing. */
  static Stream<Stale> everywhere(String id, List<Copy> copies) {
    return copies.isEmpty()
        ? Stream.of(Stale.of(id))
        : copies.stream()
            .map(copy -> new Stale(id, Objects.requireNonNullElse(copy.routing(), "")));
  }

  private List<String> fields(long generation, String id) {
    List<SearchSide.Stored> stored = sides.index(generation).stored(id);
    return sides.mysql(generation).document(id).documents().stream()
        .flatMap(
            wanted -> stored.stream().flatMap(copy -> Difference.between(wanted, copy).stream()))
        .map(difference -> cut(difference.field()))
        .distinct()
        .limit(FIELDS_PER_SAMPLE)
        .toList();
  }

  static @Nullable String note(Drift drift) {
    Expected expected = drift.expected();
    if (expected != null && expected.refusal() != null) {
      return expected.refusal();
    }
    if (expected != null && drift.kind() == Drift.Kind.ORPHANED) {
      return "The index holds a second copy under another routing.";
    }
    return drift.copies().stream().anyMatch(copy -> copy.slot() == null)
        ? "It was written by something other than searchsync."
        : null;
  }

  private static String cut(String text) {
    return text.codePoints()
        .limit(MAX_SAMPLE_TEXT)
        .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
        .toString();
  }
}
