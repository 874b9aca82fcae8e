package io.searchsync.apply;

import static java.util.Objects.requireNonNull;

import io.searchsync.base.Json;
import io.searchsync.control.ControlSchema;
import io.searchsync.control.TaskKind;
import io.searchsync.control.TaskSubjects;
import io.searchsync.control.Tasks;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Hands large fan-outs to the tasks lane, merged with those of the same rows that wait there. */
@Component
class FanOutQueue {
  private final ControlSchema control;
  private final Tasks tasks;
  private final TaskSubjects subjects;

  FanOutQueue(ControlSchema control, TaskSubjects subjects, Tasks tasks) {
    this.tasks = tasks;
    this.control = control;
    this.subjects = subjects;
  }

  /** One at a time, or two batches with the same row could each find no task and add one. */
  synchronized void add(long generation, FanOutTask.Spec change, long committedMillis) {
    control.transaction(() -> merge(generation, change, committedMillis));
  }

  private void merge(long generation, FanOutTask.Spec change, long committedMillis) {
    int watch = change.watch();
    Map<Long, FanOutTask.Spec> specs = new HashMap<>();
    var existing = new ArrayList<FanOutMerge.Existing>();
    for (TaskSubjects.Pending pending : subjects.lock(generation, spelled(watch, change.links()))) {
      var spec = pending.task().spec(FanOutTask.Spec.class);
      specs.put(pending.task().id(), spec);
      existing.add(
          new FanOutMerge.Existing(
              pending.task().id(),
              spec.links(),
              pending.taken() || spec.after() != null,
              pending.follows()));
    }
    FanOutMerge.place(change.links(), existing)
        .forEach(
            (target, links) -> {
              var spec = new FanOutTask.Spec(watch, links, change.changedAt(), null);
              Long id = target.task();
              if (id == null) {
                id =
                    tasks.addForChanges(
                        generation, TaskKind.FAN_OUT, spec, committedMillis, target.follows());
              } else {
                tasks.widen(id, union(requireNonNull(specs.get(id)), spec), committedMillis);
              }
              subjects.list(generation, id, spelled(watch, links));
            });
  }

  private static FanOutTask.Spec union(FanOutTask.Spec one, FanOutTask.Spec other) {
    return new FanOutTask.Spec(
        one.watch(),
        Stream.concat(one.links().stream(), other.links().stream()).distinct().toList(),
        Math.max(one.changedAt(), other.changedAt()),
        null);
  }

  private static List<String> spelled(int watch, List<List<String>> links) {
    return links.stream().map(link -> watch + Json.MAPPER.writeValueAsString(link)).toList();
  }
}
