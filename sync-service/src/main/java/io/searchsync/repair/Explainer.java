package io.searchsync.repair;

import io.searchsync.control.DeadLetters;
import io.searchsync.control.Debts;
import io.searchsync.control.Generation;
import io.searchsync.reconciler.Drift;
import io.searchsync.repair.Explanation.Verdict;
import io.searchsync.schema.key.DocumentId;
import io.searchsync.schema.read.Document;
import io.searchsync.schema.read.DocumentBatch;
import io.searchsync.search.PhysicalIndices;
import io.searchsync.search.SearchSide;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;

/** Judges one document as a pass would, and says why. It writes nothing. */
@Component
public class Explainer {
  /** A change that takes longer to arrive is reported as in flight. */
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  private static final class StillWaiting extends RuntimeException {
    StillWaiting(String waitingFor) {
      super(waitingFor);
    }
  }

  /** Both sides at about one moment. */
  private record View(String id, DocumentBatch row, List<SearchSide.Stored> copies) {
    @Nullable Document wanted() {
      return row.documents().isEmpty() ? null : row.documents().get(0);
    }

    boolean equal() {
      Document wanted = wanted();
      return wanted == null
          ? copies.isEmpty() && row.refusals().isEmpty()
          : copies.size() == 1 && MysqlSide.expected(wanted).matches(copies.get(0).copy());
    }

    /** Of several copies, a wrong one tells most. */
    Explanation explained(Verdict verdict, String reason) {
      Document wanted = wanted();
      SearchSide.Stored shown =
          copies.stream()
              .min(
                  Comparator.comparing(
                      stored ->
                          wanted != null && MysqlSide.expected(wanted).matches(stored.copy())))
              .orElse(null);
      JsonNode source = wanted == null ? null : wanted.source();
      return shown == null
          ? new Explanation(id, verdict, reason, source, null, null, null, List.of())
          : new Explanation(
              id,
              verdict,
              reason,
              source,
              shown.source(),
              shown.copy().routing(),
              shown.copy().version(),
              wanted == null ? List.of() : Difference.between(wanted, shown));
    }
  }

  private final Sides sides;
  private final PhysicalIndices physical;
  private final DeadLetters deadLetters;
  private final Debts debts;

  Explainer(Sides sides, PhysicalIndices physical, DeadLetters deadLetters, Debts debts) {
    this.sides = sides;
    this.physical = physical;
    this.deadLetters = deadLetters;
    this.debts = debts;
  }

  public Explanation explain(Generation generation, String id) {
    if (generation.physicalUuid() == null) {
      return new View(id, sides.mysql(generation.id()).document(id), List.of())
          .explained(Verdict.IN_FLIGHT, "The index is about to be loaded.");
    }
    physical.refresh(generation.physicalName());
    View view = look(generation, id);
    Optional<Explanation> plain = plain(generation, view);
    if (plain.isPresent()) {
      return plain.get();
    }
    if (generation.state() == Generation.State.BUILDING) {
      return view.explained(Verdict.IN_FLIGHT, "The index is still being loaded.");
    }
    Optional<Drift> drift;
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    try {
      drift =
          sides
              .recheck(
                  generation.id(),
                  waitingFor -> {
                    if (System.nanoTime() - deadline > 0) {
                      throw new StillWaiting(waitingFor);
                    }
                  })
              .one(id);
    } catch (StillWaiting e) {
      return view.explained(
          Verdict.IN_FLIGHT,
          "It differs, and changes are still on their way: waiting for %s."
              .formatted(e.getMessage()));
    }
    View settled = look(generation, id);
    return plain(generation, settled).orElseGet(() -> differing(generation, settled, drift));
  }

  private View look(Generation generation, String id) {
    return new View(
        id, sides.mysql(generation.id()).document(id), sides.index(generation.id()).stored(id));
  }

  /** The verdicts that need no wait. */
  private Optional<Explanation> plain(Generation generation, View view) {
    if (!view.equal()) {
      return deadLetters
          .cause(generation.id(), new DocumentId(view.id()))
          .map(
              cause ->
                  view.explained(Verdict.DEAD_LETTERED, "Its last write was refused: " + cause));
    }
    if (view.wanted() != null) {
      return Optional.of(view.explained(Verdict.EQUAL, "The index holds what MySQL gives."));
    }
    return Optional.of(
        sides.mysql(generation.id()).exists(view.id())
            ? view.explained(
                Verdict.FILTERED_OUT,
                "Its row does not meet the definition's where, so it is not indexed.")
            : view.explained(Verdict.ABSENT, "No row has this id, and neither has any document."));
  }

  private Explanation differing(Generation generation, View view, Optional<Drift> drift) {
    if (drift.isEmpty()) {
      return view.explained(
          Verdict.IN_FLIGHT, "Its row is being changed, and the latest change is on its way.");
    }
    Optional<Debts.Debt> debt = debts.unpaid(generation.id());
    if (debt.isPresent()) {
      return view.explained(
          Verdict.IN_FLIGHT,
          "It differs, and a reconcile that will repair it is owed: " + debt.get().reason());
    }
    String what =
        switch (drift.get().kind()) {
          case MISSING -> "The index lacks it";
          case STALE -> "The index holds other content";
          case ORPHANED -> "The index holds a document that it should not";
          case UNCHECKED -> "Its row cannot become a document";
        };
    String note = Repairs.note(drift.get());
    return view.explained(
        Verdict.DRIFTED,
        what
            + ", and no change is on its way. "
            + (note == null ? "" : note + " ")
            + "Resync it, or reconcile the index.");
  }
}
