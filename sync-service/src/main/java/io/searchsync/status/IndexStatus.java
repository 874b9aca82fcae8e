package io.searchsync.status;

import io.searchsync.base.HoldsCures;
import io.searchsync.control.Generation;
import io.searchsync.job.JobView;
import io.searchsync.source.ServerStatus;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An index as the API shows it.
 *
 * @param reason why it is stalled, or why it is being reindexed or what holds that up
 * @param documents null while the cluster cannot be asked
 * @param lagMillis the age of the oldest change that is not written yet
 * @param captureLagMillis the part of the lag that lies in replication to the source, and in
 *     reading its binlog
 * @param waiting how many changes capture has read that are not written yet
 * @param deadLetters null while MySQL cannot be asked
 * @param owedReconcile why a reconcile is owed
 * @param ignoredFile why the index's file is not what it is built from
 * @param warnings what costs MySQL more than it should, and the cure
 * @param servers the MySQL servers that are read
 * @param jobs the running ones
 */
public record IndexStatus(
    String name,
    State state,
    @HoldsCures @Nullable String reason,
    @Nullable Long documents,
    long lagMillis,
    long captureLagMillis,
    long waiting,
    @Nullable Long deadLetters,
    boolean deadLettersOverflowed,
    @Nullable String owedReconcile,
    @HoldsCures @Nullable String ignoredFile,
    List<String> warnings,
    List<ServerStatus> servers,
    List<GenerationStatus> generations,
    List<JobView> jobs) {

  /** Written in lower case. */
  public enum State {
    LOADING,
    LIVE,
    REINDEXING,
    PAUSED,
    STALLED
  }

  /**
   * @param index the physical index
   * @param outdatedMapping how its mapping differs from what the tables call for now
   */
  public record GenerationStatus(
      long id,
      String index,
      Generation.State state,
      @HoldsCures @Nullable String reason,
      @Nullable String outdatedMapping,
      Instant createdAt,
      Instant stateSince) {}
}
