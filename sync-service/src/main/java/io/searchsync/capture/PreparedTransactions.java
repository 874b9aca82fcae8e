package io.searchsync.capture;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An XA transaction's rows are logged at PREPARE and become visible at COMMIT, which logs none. So
 * its findings are kept, to be published again then.
 */
final class PreparedTransactions {
  private static final int MOST_SUBJECTS = 100_000;

  private record Transaction(String xid, Unpublished found, int followedVersion) {}

  private final Map<String, Transaction> prepared = new HashMap<>();
  private @Nullable Transaction open;
  private int held;

  void start(String xid, int followedVersion) {
    if (held < MOST_SUBJECTS) {
      open = new Transaction(xid, new Unpublished(), followedVersion);
      prepared.put(xid, open);
      held++;
    }
  }

  void note(Unpublished found) {
    Transaction current = open;
    if (current == null) {
      return;
    }
    held -= current.found().size();
    current.found().addAll(found);
    held += current.found().size();
    if (held > MOST_SUBJECTS) {
      prepare(true);
    }
  }

  /**
   * @param forget whether no later COMMIT can use it, as when this was a one-phase commit
   */
  void prepare(boolean forget) {
    if (forget && open != null) {
      var unused = end(open.xid(), open.followedVersion());
    }
    open = null;
  }

  /**
   * Empty if it was prepared before this run of capture or before a newer generation, or did not
   * fit.
   */
  Optional<Unpublished> end(String xid, int followedVersion) {
    Transaction ended = prepared.remove(xid);
    if (ended == null) {
      return Optional.empty();
    }
    held -= ended.found().size() + 1;
    return ended.followedVersion() == followedVersion
        ? Optional.of(ended.found())
        : Optional.empty();
  }
}
