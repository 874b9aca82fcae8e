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

  private record Transaction(String xid, Findings findings, int watchlistVersion) {}

  private final Map<String, Transaction> prepared = new HashMap<>();
  private @Nullable Transaction open;
  private int held;

  void start(String xid, int watchlistVersion) {
    if (held < MOST_SUBJECTS) {
      open = new Transaction(xid, new Findings(), watchlistVersion);
      prepared.put(xid, open);
      held++;
    }
  }

  void note(Findings findings) {
    Transaction current = open;
    if (current == null) {
      return;
    }
    held -= current.findings().size();
    current.findings().addAll(findings);
    held += current.findings().size();
    if (held > MOST_SUBJECTS) {
      prepare(true);
    }
  }

  /**
   * @param forget whether no later COMMIT can use it, as when this was a one-phase commit
   */
  void prepare(boolean forget) {
    if (forget && open != null) {
      var unused = end(open.xid(), open.watchlistVersion());
    }
    open = null;
  }

  /**
   * Empty if it was prepared before this run of capture or before a newer generation, or did not
   * fit.
   */
  Optional<Findings> end(String xid, int watchlistVersion) {
    Transaction ended = prepared.remove(xid);
    if (ended == null) {
      return Optional.empty();
    }
    held -= ended.findings().size() + 1;
    return ended.watchlistVersion() == watchlistVersion
        ? Optional.of(ended.findings())
        : Optional.empty();
  }
}
