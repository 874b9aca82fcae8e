package io.searchsync.control;

import io.searchsync.schema.definition.Definition;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One physical index with the definition that built it.
 *
 * @param physicalUuid tells the index from one that a write created after it was deleted
 * @param historyUuid tells the index from its own copy in a snapshot
 * @param inherited JSON of what templates gave the index. Null until a generation of the first
 *     release has been looked at.
 * @param mappings JSON of those that it was built with. Null likewise.
 * @param outdated how they differ from what its definition gives for the tables as they are now
 * @param rebuildTried whether a new generation was begun for just that difference
 * @param fingerprint of the tables as they were when capture last looked
 * @param reason why it was retired, or why it waits for a switch
 * @param deadLettersOverflowed whether documents were refused that the full queue does not list
 * @param followed whether capture has taken it up. Kept only where the state is not on the source.
 */
public record Generation(
    long id,
    String index,
    String physicalName,
    String physicalUuid,
    String historyUuid,
    @Nullable String inherited,
    @Nullable String mappings,
    @Nullable String outdated,
    boolean rebuildTried,
    Definition definition,
    String fingerprint,
    int schemaEpoch,
    State state,
    @Nullable String reason,
    boolean deadLettersOverflowed,
    boolean followed,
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
