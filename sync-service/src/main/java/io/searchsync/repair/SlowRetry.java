package io.searchsync.repair;

import io.searchsync.base.Chore;
import io.searchsync.config.Settings;
import io.searchsync.control.ControlSchema;
import io.searchsync.control.DeadLetters;
import io.searchsync.control.Generation;
import io.searchsync.control.Indices;
import io.searchsync.control.Task;
import io.searchsync.control.TaskKind;
import io.searchsync.control.Tasks;
import io.searchsync.job.TaskHandler;
import io.searchsync.schema.key.DocumentId;
import io.searchsync.write.DocumentWriter;
import io.searchsync.write.Stale;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.stereotype.Component;

/** Replays entries unasked when their time has come, as a task that takes its time. */
@Component
class SlowRetry implements Chore, TaskHandler {

  private static final int PAGE = 500;
  private static final Duration BETWEEN_PAGES = Duration.ofMillis(250);

  private final ControlSchema control;
  private final Indices indices;
  private final Tasks tasks;
  private final DeadLetters deadLetters;
  private final DocumentWriter writer;
  private final Duration every;

  SlowRetry(
      ControlSchema control,
      Indices indices,
      Tasks tasks,
      DeadLetters deadLetters,
      DocumentWriter writer,
      Settings settings) {
    this.control = control;
    this.indices = indices;
    this.tasks = tasks;
    this.deadLetters = deadLetters;
    this.writer = writer;
    every = settings.deadLetters().retryEvery();
  }

  @Override
  public String activity() {
    return "retrying dead letters";
  }

  @Override
  public Duration rest() {
    return Duration.ofSeconds(2);
  }

  @Override
  public void run() {
    indices.currentGenerations().forEach(deadLetters::relieve);
    deadLetters
        .generationsDue()
        .forEach(
            id ->
                indices.generation(id).filter(Generation::current).ifPresent(this::addTaskIfNone));
  }

  private void addTaskIfNone(Generation generation) {
    control.transaction(
        () -> {
          indices.lock(generation.index());
          if (tasks.countUpTo(generation.id(), Set.of(TaskKind.RETRY), Long.MAX_VALUE) == 0) {
            tasks.add(generation.id(), null, TaskKind.RETRY, Map.of());
          }
        });
  }

  @Override
  public TaskKind kind() {
    return TaskKind.RETRY;
  }

  @Override
  public Outcome step(Task task, int pageSize, long tick) {
    List<DocumentId> ids = deadLetters.due(task.generation(), PAGE);
    if (ids.isEmpty()) {
      return Outcome.finished(0);
    }
    writer.write(task.generation(), ids.stream().map(Stale::of).toList(), tick);
    deadLetters.retryIn(task.generation(), ids, every);
    return Outcome.later(Map.of(), BETWEEN_PAGES);
  }
}
