package io.searchsync.index;

import io.searchsync.base.Cure;
import io.searchsync.control.Job;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The indices that answer to an index's name and that this installation did not create.
 *
 * @param names the name itself if it is a concrete index, or else the indices behind the alias
 */
record Foreign(String index, List<String> names) {
  /** What the operator allowed a job to take the name from. */
  static Foreign allowedIn(Job job) {
    return new Foreign(job.index(), SwitchMemo.of(job).takesOver());
  }

  static Foreign none(String index) {
    return new Foreign(index, List.of());
  }

  boolean any() {
    return !names.isEmpty();
  }

  boolean concrete() {
    return names.contains(index);
  }

  /** An alias may have moved on meanwhile, but no index is deleted that was not announced. */
  boolean within(Foreign allowed) {
    return !any() || (allowed.any() && (!concrete() || allowed.concrete()));
  }

  String consequence() {
    return concrete()
        ? "Taking it over DELETES the index %s once the new one is built and verified, which gets its aliases. That cannot be rolled back."
            .formatted(index)
        : "Taking it over moves the alias once the new index is built and verified, and leaves %s in place."
            .formatted(String.join(", ", names));
  }

  String finding() {
    return concrete()
        ? "%s is already an index, which searchsync did not create.".formatted(index)
        : "%s is already an alias of %s, which this installation of searchsync did not create."
            .formatted(index, String.join(", ", names));
  }

  String refusal() {
    return "%s Choose another name, or take it over with %s (for a file, list %s in searchsync.reindex.take-over). %s%s"
        .formatted(
            finding(),
            Cure.TAKE_OVER,
            index,
            consequence(),
            names.stream()
                    .anyMatch(
                        name ->
                            name.matches(Pattern.quote(index) + "-\\p{XDigit}{8}[-_]\\d{8}t\\d{9}"))
                ? " If state.store has just been changed, run searchsync move-state first. If the state is lost, start once with searchsync run --reclaim."
                : "");
  }
}
