package io.searchsync.apply;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Decides which task takes each changed row, so that no row has more than two fan-outs: one under
 * way, and one that follows it and stands for every change since.
 */
final class FanOutMerge {
  /**
   * @param begun whether it may have read documents already, so that a later change is lost on it
   */
  record Existing(long id, List<List<String>> links, boolean begun, @Nullable Long follows) {}

  /**
   * @param task the one to join, or null for a new one
   * @param follows what a new one must wait for
   */
  record Target(@Nullable Long task, @Nullable Long follows) {}

  private FanOutMerge() {}

  static Map<Target, List<List<String>>> place(List<List<String>> links, List<Existing> tasks) {
    var followers = new HashMap<Long, Long>();
    var targets = new HashMap<List<String>, Target>();
    for (Existing task : tasks) {
      if (!task.begun()) {
        task.links().forEach(link -> targets.put(link, new Target(task.id(), null)));
        if (task.follows() != null) {
          followers.put(task.follows(), task.id());
        }
      }
    }
    for (Existing task : tasks) {
      Long follower = followers.get(task.id());
      var next = follower == null ? new Target(null, task.id()) : new Target(follower, null);
      task.links().forEach(link -> targets.putIfAbsent(link, next));
    }
    var placed = new LinkedHashMap<Target, List<List<String>>>();
    for (List<String> link : links) {
      Target target = targets.getOrDefault(link, new Target(null, null));
      placed.computeIfAbsent(target, unused -> new ArrayList<>()).add(link);
    }
    return placed;
  }
}
