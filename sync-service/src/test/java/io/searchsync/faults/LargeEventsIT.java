package io.searchsync.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.samples.Numbers;
import io.searchsync.ops.servers.MySqlServer;
import io.searchsync.ops.servers.MySqlVersion;
import io.searchsync.ops.servers.SharedServers;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Binlog events that are larger than the heap, or than a good part of it. */
@Tag("long")
class LargeEventsIT {
  @Test
  void theyAreStreamedOrSkippedForADebt() {
    try (var mysql = MySqlServer.launch(List.of("--max-allowed-packet=1G"));
        var sync = new Installation(mysql.createDatabase(), SharedServers.search())) {
      Installation.createGoods(sync.database, 100);
      sync.database.execute(
          "ALTER TABLE goods ADD photo LONGBLOB; CREATE TABLE files (content LONGBLOB)");
      sync.service.jvm("-Xmx256m", "-XX:+ExitOnOutOfMemoryError");
      sync.start();

      sync.database.execute(
          "INSERT INTO files VALUES (REPEAT('x', 60e6)); UPDATE files SET content = REPEAT('y', 60e6)");
      if (MySqlVersion.selected().isMySql8OrLater()) {
        // Encrypted, so that it is as large when compressed.
        sync.database.execute(
            """
            SET binlog_transaction_compression = ON, block_encryption_mode = 'aes-128-cbc'; BEGIN;
            INSERT INTO files SELECT AES_ENCRYPT(REPEAT('x', 1e6), n, RANDOM_BYTES(16)) FROM %s;
            UPDATE goods SET price = 7; COMMIT; SET binlog_transaction_compression = OFF"""
                .formatted(Numbers.table(400)));
      }
      sync.change(0);
      sync.assertRecovers();
      assertThat(sync.passes()).isEmpty();

      sync.database.execute("UPDATE goods SET price = 8, photo = REPEAT('x', 60e6) WHERE id = 50");
      sync.assertRecoversByRepair();
      assertThat(sync.passes()).singleElement().asString().contains("goods was too large");
    }
  }
}
