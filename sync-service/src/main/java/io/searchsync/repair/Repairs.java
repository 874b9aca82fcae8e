package io.searchsync.repair;

import io.searchsync.control.DeadLetterQueue;
import io.searchsync.job.Pace;
import io.searchsync.reconciler.Copy;
import io.searchsync.reconciler.Drift;
import io.searchsync.reconciler.Expected;
import io.searchsync.schema.key.DocumentId;
import io.searchsync.schema.key.Placement;
import io.searchsync.search.PhysicalIndices;
import io.searchsync.search.SearchSide;
import io.searchsync.source.Timeline;
import io.searchsync.write.DocumentWriter;
import io.searchsync.write.Stale;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Puts differences into a report, and repairs them through the one write path. A known dead letter
 * is no drift: the queue reports it already, and it would keep every pass from being clean.
 */
@Component
class Repairs {
  private static final int FIELDS_PER_SAMPLE = 20;
  private static final int MAX_SAMPLE_TEXT = 600;

  private final Sides sides;
  private final Timeline timeline;
  private final DocumentWriter writer;
  private final Pace pace;
  private final PhysicalIndices physical;
  private final DeadLetterQueue deadLetters;

  Repairs(
      Sides sides,
      Timeline timeline,
      DocumentWriter writer,
      Pace pace,
      PhysicalIndices physical,
      DeadLetterQueue deadLetters) {
    this.deadLetters = deadLetters;
    this.physical = physical;
    this.sides = sides;
    this.timeline = timeline;
    this.writer = writer;
    this.pace = pace;
  }

  /** Only counts the differences, and gives those that are drift. */
  List<Drift> record(long generation, List<Drift> differences, Report report) {
    Set<String> known = knownDeadLetters(generation, differences);
    List<Drift> drift = differences.stream().filter(one -> !known.contains(one.id())).toList();
    describe(generation, drift, report);
    report.deadLettered += known.size();
    return drift;
  }

  /**
   * As {@link #record}, and writes them all again. A dead letter that the index takes this time was
   * drift after all.
   */
  List<Drift> repair(
      long generation, List<Drift> differences, Report report, Runnable beforeEachPage) {
    if (differences.isEmpty()) {
      return differences;
    }
    Set<String> known = knownDeadLetters(generation, differences);
    List<Drift> drift = differences.stream().filter(one -> !known.contains(one.id())).toList();
    describe(
        generation, drift, report); // The writes would leave the samples no difference to show.
    Set<String> refused = write(generation, differences, beforeEachPage);
    List<Drift> mended =
        differences.stream()
            .filter(one -> known.contains(one.id()) && !refused.contains(one.id()))
            .toList();
    describe(generation, mended, report);
    report.repaired += differences.size() - refused.size();
    report.deadLettered += refused.size();
    return Stream.concat(drift.stream(), mended.stream()).toList();
  }

  /** No refusal explains a document that should not exist. */
  private Set<String> knownDeadLetters(long generation, List<Drift> differences) {
    return deadLetters.listed(
        generation,
        differences.stream()
            .filter(one -> one.kind() != Drift.Kind.ORPHANED)
            .map(Drift::id)
            .toList());
  }

  private void describe(long generation, List<Drift> drift, Report report) {
    report.add(
        drift,
        one ->
            new Report.Sample(
                cut(one.id()),
                Report.name(one.kind()),
                one.kind() == Drift.Kind.STALE ? fields(generation, one.id()) : List.of(),
                note(one)));
  }

  /** Gives the ids that were refused. */
  private Set<String> write(long generation, List<Drift> drift, Runnable beforeEachPage) {
    var refused = new HashSet<String>();
    long tick = timeline.tick();
    for (int from = 0; from < drift.size(); ) {
      beforeEachPage.run();
      List<Drift> page = drift.subList(from, Math.min(drift.size(), from + pace.pageSize(0)));
      refused.addAll(
          writer
              .write(
                  generation,
                  page.stream().flatMap(one -> everywhere(one.id(), one.copies())).toList(),
                  tick)
              .stream()
              .map(DocumentId::text)
              .toList());
      from += page.size();
    }
    return refused;
  }

  void makeSearchable(long generation) {
    physical.refresh(sides.generation(generation).physicalName());
  }

  /** What rewrites a document and removes its copies under any other routing. */
  static Stream<Stale> everywhere(String id, List<Copy> copies) {
    return copies.isEmpty()
        ? Stream.of(Stale.of(new DocumentId(id)))
        : copies.stream().map(copy -> new Stale(new DocumentId(id), Placement.of(copy.routing())));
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
