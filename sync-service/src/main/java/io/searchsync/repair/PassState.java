package io.searchsync.repair;

import static java.util.Objects.requireNonNull;

import io.searchsync.reconciler.SlotTally;
import io.searchsync.reconciler.Sweep;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/**
 * How far a pass has come. It is stored with each step, in the transaction that ends the step.
 *
 * <p>Only the job's thread holds one, and reads it afresh after any failure.
 */
@com.fasterxml.jackson.annotation.JsonAutoDetect(
    fieldVisibility = com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility.ANY)
public final class PassState {
  enum Phase {
    /** Ranges are being handed out. */
    PLANNING,
    /** The last ranges are being compared. */
    COMPARING,
    /** Hashed slots are being tallied, which needs every range's candidates. */
    TALLYING,
    /** The last candidates are being followed. */
    RECHECKING,
    FINISHED
  }

  Phase phase = Phase.PLANNING;

  /** Of the tables when the pass began. With other tables its ranges may mean nothing. */
  String fingerprint = "";

  /** What was owed when the pass began. */
  long owed;

  /** The base64 of a {@link SlotTally}, or null for ordered slots. */
  @Nullable String tally;

  @Nullable Sweep sweep;

  /** When this round began. A pass has several only while a table is filling. */
  long beganMillis;

  /** Whether this round has left drift unrepaired, because a table was filling. */
  boolean heldBack;

  @Nullable Steadiness steady;

  Report report = new Report();

  SlotTally readTally() {
    return SlotTally.fromBytes(Base64.getDecoder().decode(requireNonNull(tally)));
  }

  void writeTally(SlotTally value) {
    tally = Base64.getEncoder().encodeToString(value.toBytes());
  }
}
