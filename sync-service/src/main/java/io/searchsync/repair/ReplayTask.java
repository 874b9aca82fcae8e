package io.searchsync.repair;

import io.searchsync.control.DeadLetterFilter;
import io.searchsync.control.DeadLetterQueue;
import io.searchsync.control.Task;
import io.searchsync.control.TaskKind;
import io.searchsync.job.TaskHandler;
import io.searchsync.schema.key.DocumentId;
import io.searchsync.write.DocumentWriter;
import io.searchsync.write.Stale;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Writes one generation's chosen dead letters again, from their current rows. */
@Component
class ReplayTask implements TaskHandler {

  private static final int MOST = 2000;

  /**
   * @param after the cursor of the last entry replayed
   */
  record Spec(DeadLetterFilter selection, @Nullable String after) {}

  private final DeadLetterQueue queue;
  private final DocumentWriter writer;

  ReplayTask(DeadLetterQueue queue, DocumentWriter writer) {
    this.queue = queue;
    this.writer = writer;
  }

  @Override
  public TaskKind kind() {
    return TaskKind.REPLAY;
  }

  @Override
  public Outcome step(Task task, int pageSize, long tick) {
    Spec spec = task.spec(Spec.class);
    int size = Math.min(pageSize, MOST);
    List<DeadLetterQueue.DeadLetter> page = queue.page(spec.selection(), spec.after(), size);
    writer.write(
        task.generation(),
        page.stream().map(entry -> Stale.of(new DocumentId(entry.id()))).toList(),
        tick);
    return page.size() < size
        ? Outcome.finished(page.size())
        : Outcome.more(new Spec(spec.selection(), page.get(size - 1).cursor()), size);
  }
}
