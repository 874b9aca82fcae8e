package io.searchsync.control;

import javax.sql.DataSource;

/** Where the control schema lives. */
public interface StateStore {
  /**
   * A pool that nothing else draws on, so that no slow read of the user's tables holds up the
   * state.
   */
  DataSource connections();

  String schema();
}
