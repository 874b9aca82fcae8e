package io.searchsync.control;

import io.searchsync.schema.definition.Definition;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One physical index with the definition that built it.
 *
 * @param physicalUuid tells the index from one that a write created after it was deleted
 * @param fingerprint of the tables as they were when capture last looked
 * @param reason why it was retired, or why it waits for a switch
 * @param deadLettersOverflowed whether documents were refused that the full queue does not list
 */
public record Generation(
    long id,
    String index,
    String physicalName,
    String physicalUuid,
    Definition definition,
    String fingerprint,
    int schemaEpoch,
    State state,
    @Nullable String reason,
    boolean deadLettersOverflowed,
    Instant createdAt,
    Instant stateSince) {

  /** Live changes are written in every state but the last. */
  public enum State {
    /** Being loaded and verified. */
    BUILDING,
    /** Built, and waiting for a switch. */
    READY,
    /** Behind the alias. */
    SERVING,
    /** Kept for a rollback. */
    PREVIOUS,
    /** Soon to be dropped. */
    RETIRED
  }

  public boolean current() {
    return state != State.RETIRED;
  }
}
