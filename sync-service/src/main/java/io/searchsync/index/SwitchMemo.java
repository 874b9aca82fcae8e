package io.searchsync.index;

import io.searchsync.control.Job;
import java.util.List;
import java.util.Objects;

/**
 * The memo of a job that may move the alias: a reindex, a switch or a rollback.
 *
 * @param manual whether a reindex stops before the switch
 * @param unasked whether a reindex is the service's own idea
 * @param force whether a switch or rollback overrules objections
 * @param takesOver other people's indices that the operator has allowed it to take the name from
 */
record SwitchMemo(boolean manual, boolean unasked, boolean force, List<String> takesOver) {
  SwitchMemo {
    takesOver = Objects.requireNonNullElse(takesOver, List.of());
  }

  static SwitchMemo of(Job job) {
    return job.memo(SwitchMemo.class);
  }
}
