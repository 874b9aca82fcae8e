package io.searchsync.job;

import io.searchsync.base.Holdups;
import io.searchsync.control.Task;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Reports the tasks that fail on this instance. Their next turn may be on another one, so the end
 * of a holdup is learnt from the task's row too.
 */
final class TaskHoldups {
  private record Scope(long generation, String activity) {
    static Scope of(Task task) {
      return new Scope(
          task.generation(), task.job() == null ? task.kind() + " tasks" : ofJob(task.job()));
    }
  }

  private final Holdups holdups;
  private final Map<Long, Scope> failed = new HashMap<>();

  TaskHoldups(Holdups holdups) {
    this.holdups = holdups;
  }

  static String ofJob(long job) {
    return "the tasks of job " + job;
  }

  synchronized void failed(Task task, RuntimeException failure) {
    Scope scope = Scope.of(task);
    failed.put(task.id(), scope);
    holdups.report(scope.generation(), scope.activity(), failure);
  }

  void succeeded(Task task) {
    forget(task.id());
  }

  /**
   * @param stillFailing picks the tasks that no instance has finished or got further with
   */
  void forgetMended(Function<Set<Long>, List<Long>> stillFailing) {
    Set<Long> ids;
    synchronized (this) {
      ids = Set.copyOf(failed.keySet());
    }
    if (!ids.isEmpty()) {
      Set<Long> failing = Set.copyOf(stillFailing.apply(ids));
      ids.stream().filter(id -> !failing.contains(id)).forEach(this::forget);
    }
  }

  private synchronized void forget(long task) {
    Scope scope = failed.remove(task);
    if (scope != null && !failed.containsValue(scope)) {
      holdups.clear(scope.generation(), scope.activity());
    }
  }
}
