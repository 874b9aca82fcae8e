package io.searchsync.job;

import io.searchsync.base.Failures;

/** Ends a job: trying again would not help. */
public final class JobFailed extends Failures.Explained {
  public JobFailed(String message) {
    super(message);
  }
}
