package io.searchsync.apply;

import io.searchsync.control.Generation;
import io.searchsync.control.Task;
import io.searchsync.control.TaskKind;
import io.searchsync.control.Tasks;
import io.searchsync.job.TaskHandler;
import io.searchsync.kafka.Lane;
import io.searchsync.search.PhysicalIndices;
import io.searchsync.search.Searches;
import io.searchsync.write.DocumentWriter;
import io.searchsync.write.Stale;
import io.searchsync.write.WriteGate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Rewrites the documents that a foreign key's cascade has changed. The rows that led to them are
 * gone from MySQL and were never in the binlog, so the index is asked which documents drew on them.
 */
@Component
class CascadeTask implements TaskHandler {

  /**
   * A document read before the cascade must be searchable before the index is asked. Whatever put a
   * term into it was an earlier event, a fan-out of one, or a page of the load. Counters bring no
   * term, and keep their delay.
   */
  private static final Set<TaskKind> EARLIER_WRITERS = Set.of(TaskKind.FAN_OUT, TaskKind.LOAD);

  private static final Duration PAUSE = Duration.ofMillis(100);
  private static final int MOST_ABSORBED = 200;

  /** With one more batch, still well under the index's max_terms_count. */
  private static final int ENOUGH_TERMS = 10_000;

  record Spec(List<String> terms, @Nullable BarrierMark mark) {}

  private final Tasks tasks;
  private final Searches searches;
  private final Barrier barrier;
  private final PhysicalIndices physical;
  private final DocumentWriter writer;
  private final WriteGate gate;

  CascadeTask(
      Tasks tasks,
      Barrier barrier,
      PhysicalIndices physical,
      DocumentWriter writer,
      Searches searches,
      WriteGate gate) {
    this.gate = gate;
    this.searches = searches;
    this.physical = physical;
    this.tasks = tasks;
    this.barrier = barrier;
    this.writer = writer;
  }

  @Override
  public TaskKind kind() {
    return TaskKind.CASCADE;
  }

  @Override
  public Outcome step(Task task, int pageSize, long tick) {
    Spec spec = task.spec(Spec.class);
    Generation generation = barrier.current(task.generation());
    // An earlier cascade may be about to write the very term that this one looks for.
    if (tasks.countUpTo(generation.id(), Set.of(TaskKind.CASCADE), task.id() - 1) > 0) {
      return Outcome.later(spec, PAUSE);
    }
    if (spec.mark() == null) {
      spec = withLaterCascades(task, spec);
    }
    BarrierMark from = Objects.requireNonNullElseGet(spec.mark(), barrier::begin);
    // Asked first, since passing the barrier is what makes the writes searchable.
    boolean settled = gate.isSettledBefore(from.tick(), generation.id());
    BarrierMark mark = barrier.advance(generation, from, Set.of(Lane.CHANGES), EARLIER_WRITERS);
    if (!settled || !mark.passed()) {
      return Outcome.later(new Spec(spec.terms(), mark), PAUSE);
    }
    searches.withReferences(
        generation.physicalName(),
        spec.terms(),
        Math.min(pageSize, resultWindow(generation)),
        copies -> writer.write(generation.id(), copies.stream().map(Stale::of).toList(), tick));
    return Outcome.finished(0);
  }

  /** Asked of the index, since a template or the operator may have set it. */
  private int resultWindow(Generation generation) {
    return physical
        .inspect(generation.physicalName())
        .map(index -> index.settings().path("index.max_result_window").asInt(Integer.MAX_VALUE))
        .orElse(Integer.MAX_VALUE);
  }

  /** Each task waits for a barrier of its own, so steady deletes would otherwise pile them up. */
  private Spec withLaterCascades(Task task, Spec spec) {
    var terms = new LinkedHashSet<>(spec.terms());
    var absorbed = new ArrayList<Long>();
    for (Task later : tasks.after(task, MOST_ABSORBED)) {
      if (terms.size() < ENOUGH_TERMS) {
        terms.addAll(later.spec(Spec.class).terms());
        absorbed.add(later.id());
      }
    }
    var merged = new Spec(List.copyOf(terms), null);
    if (!absorbed.isEmpty()) {
      tasks.absorb(task, merged, absorbed);
    }
    return merged;
  }
}
