package io.searchsync.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Random writes under random faults, read through replicas with an embedded state. */
@Tag("long")
class ReplicaSoakIT {
  private static final int FAULTS_BETWEEN_COMPARISONS = 8;

  private int comparisons;

  @Test
  void everyDocumentEndsRight() {
    var tally = new SoakTally();
    try (var faults = new ReplicaFaults(~SoakIT.SEED, tally)) {
      Installation sync = faults.sync;
      var shop = new SoakShop(sync.database, SoakIT.SEED);
      var repairs = new SoakRepairs(sync);
      sync.shop.allowRepairs(); // SoakRepairs judges them.
      sync.define(SoakShop.DEFINITION, SoakShop.EXPECTED)
          .service
          .set("searchsync.reconcile.settle-time", "3s")
          .set("searchsync.reindex.keep-previous", "1m")
          .set("searchsync.reindex.drop-delay", "1m");
      faults.awaitReplicas();
      sync.start();
      Instant end = Instant.now().plus(SoakIT.LENGTH);
      try {
        do {
          shop.startWriting();
          for (int i = 0; i < FAULTS_BETWEEN_COMPARISONS; i++) {
            faults.next();
          }
          compare(sync, shop, repairs, false);
          // Alone between two comparisons, so that its repair can hide no other fault's loss.
          shop.startWriting();
          faults.failOver();
          compare(sync, shop, repairs, true);
        } while (Instant.now().isBefore(end));
      } finally {
        System.out.printf(
            "soak: seed %d, %d transactions, %s%nsoak: %s%n",
            SoakIT.SEED, shop.stopWriting(), tally, repairs);
      }
      System.out.printf(
          "soak: 0 wrong documents in %d comparisons of every document%n", comparisons);
    }
  }

  private void compare(Installation sync, SoakShop shop, SoakRepairs repairs, boolean repairOwed) {
    assertThat(shop.stopWriting()).isPositive();
    sync.reconnect();
    sync.assertRecovers(); // Fails with the wrong documents.
    repairs.judge(repairOwed);
    comparisons++;
  }
}
