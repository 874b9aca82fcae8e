package io.searchsync.write;

import io.searchsync.base.Pause;
import io.searchsync.schema.key.DocumentId;
import io.searchsync.search.SearchException;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one call of the writer still has to read and send. It goes through that in rounds, and
 * whatever a round could not settle makes up the next.
 */
final class Redo {
  private static final int FRUITLESS_ROUNDS = 5;

  private List<Stale> round;
  private int done;
  private int fruitless;
  private final Set<Stale> next = new LinkedHashSet<>();
  private @Nullable SearchException whyTurnedAway;

  /** Writes that got through and should not have. The caller's retry would not repeat these. */
  final Set<Stale> undone;

  /** The documents that became dead letters. */
  final Set<DocumentId> refused = new HashSet<>();

  /**
   * @param leftOver what an earlier call had yet to undo when it failed
   */
  Redo(List<Stale> leftOver, List<Stale> stale) {
    undone = new LinkedHashSet<>(leftOver);
    round = leftOver.isEmpty() ? stale : Stream.concat(undone.stream(), stale.stream()).toList();
  }

  /** The rest of this round. Empty once all is settled. */
  List<Stale> pending() {
    return round.subList(done, round.size());
  }

  void again(Stale stale) {
    next.add(stale);
  }

  void undo(Stale copy) {
    next.add(copy);
    undone.add(copy);
  }

  void turnedAway(SearchException why) {
    whyTurnedAway = why;
  }

  Set<DocumentId> unsettled() {
    return next.stream().map(Stale::id).collect(Collectors.toSet());
  }

  /**
   * Moves past the first so many of {@link #pending}, and gives the milliseconds to wait before the
   * next read.
   *
   * @throws SearchException at the end of a round, unless a moment's patience may help
   */
  long advance(int count) {
    done += count;
    if (done < round.size()) {
      return 0;
    }
    fruitless = next.size() < round.size() ? 0 : fruitless + 1;
    SearchException why = whyTurnedAway;
    if (why != null && (fruitless >= FRUITLESS_ROUNDS || !passesInAMoment(why))) {
      throw why;
    }
    round = List.copyOf(next);
    done = 0;
    next.clear();
    whyTurnedAway = null;
    return why == null ? 0 : Pause.backoffMillis(fruitless);
  }

  /**
   * A full queue drains in a moment. A block or a lost shard does not, and must not hold a thread.
   */
  private static boolean passesInAMoment(SearchException why) {
    return why.status() == 429 && !why.type().equals("cluster_block_exception");
  }
}
