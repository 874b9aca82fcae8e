package io.searchsync.repair;

import static java.util.Objects.requireNonNull;

import io.searchsync.control.Task;
import io.searchsync.control.TaskKind;
import io.searchsync.job.TaskHandler;
import io.searchsync.reconciler.Expected;
import io.searchsync.reconciler.PageComparison;
import io.searchsync.reconciler.SlotRange;
import io.searchsync.schema.document.DocumentModel;
import io.searchsync.schema.key.KeyRange;
import io.searchsync.schema.key.Slots;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Compares a range of keys a page at a time. What it finds goes to the pass's own thread, since a
 * task may not wait for changes to settle.
 */
@Component
class CompareTask implements TaskHandler {

  /** Smaller blocks make each request larger; larger ones make each difference dearer. */
  private static final int DOCUMENTS_PER_BLOCK = 100;

  /**
   * @param slots what {@code keys} covers, or null for hashed slots
   */
  record Spec(KeyRange keys, @Nullable SlotRange slots) {
    /**
     * For ordered slots the bounds move to the start of their slots, so that both sides agree on
     * them.
     */
    static Spec of(DocumentModel model, KeyRange keys) {
      if (!model.identity().hasOrderedSlots()) {
        return new Spec(keys, null);
      }
      return of(
          model,
          new SlotRange(
              keys.after() == null ? Long.MIN_VALUE : Slots.ordered(keys.after().text()),
              keys.upTo() == null ? Long.MAX_VALUE : Slots.ordered(keys.upTo().text())));
    }

    static Spec of(DocumentModel model, SlotRange slots) {
      return new Spec(model.ranges().ofSlots(slots.from(), slots.to()), slots);
    }
  }

  private final Sides sides;
  private final CandidateQueue candidates;

  CompareTask(Sides sides, CandidateQueue candidates) {
    this.sides = sides;
    this.candidates = candidates;
  }

  @Override
  public TaskKind kind() {
    return TaskKind.COMPARE;
  }

  @Override
  public Outcome step(Task task, int pageSize, long tick) {
    Spec spec = task.spec(Spec.class);
    var documents = new ArrayList<Expected>();
    KeyRange unread = spec.keys();
    MysqlSide.Page page;
    do {
      page = sides.mysql(task.generation()).page(task, unread, pageSize);
      documents.addAll(page.documents());
      unread = page.rest();
    } while (unread != null && spec.slots() != null && !PageComparison.spansSlots(documents));

    var comparison = new PageComparison(sides.index(task.generation()), DOCUMENTS_PER_BLOCK);
    PageComparison.Result result =
        spec.slots() == null
            ? comparison.hashed(documents)
            : comparison.ordered(spec.slots(), documents, unread == null);
    Outcome outcome =
        unread == null
            ? Outcome.finished(result.checked())
            : Outcome.more(
                result.rest() == null
                    ? new Spec(unread, null)
                    : Spec.of(page.model(), result.rest()),
                result.checked());
    return outcome.tallying(
        unused -> candidates.add(requireNonNull(task.job()), result.candidates(), result.met()));
  }
}
