package io.searchsync.write;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.base.Json;
import io.searchsync.schema.key.DocumentId;
import io.searchsync.schema.key.Placement;
import io.searchsync.search.BulkReply;
import java.util.ArrayList;
import java.util.Collections;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

class ReceiptsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
      200; ; ; written
      201; ; ; written created
      404; ; ; written
      409; version_conflict_engine_exception; current version [100] is higher; ''
      409; version_conflict_engine_exception; current version [101] is higher; version_ahead null
      400; document_parsing_exception; failed to parse field [price] of type [long]; document_parsing_exception price
      400; strict_dynamic_mapping_exception; dynamic introduction of [colour] is not allowed; strict_dynamic_mapping_exception colour
      500; fail_processor_exception; no price; fail_processor_exception null
      400; illegal_argument_exception; pipeline with id [prices] does not exist; turned away
      400; index_closed_exception; closed; turned away
      404; index_not_found_exception; no such index; turned away
      429; es_rejected_execution_exception; queue full; turned away
      503; unavailable_shards_exception; primary shard is not active; turned away
      0; ; ; turned away
      """)
  void eachItemHasOneFate(int status, String type, String reason, String expected) {
    var receipts = new Receipts();
    JsonNode error =
        type == null
            ? MissingNode.getInstance()
            : Json.object().put("type", type).put("reason", reason);

    receipts.judge(
        new Operation(Stale.of(new DocumentId("1")), Placement.BY_ID, 50, new byte[1]),
        new BulkReply.Item(status, error),
        version -> version <= 100);

    var fates = new ArrayList<>(Collections.nCopies(receipts.written, "written"));
    receipts.created.forEach(operation -> fates.add("created"));
    receipts.refused.forEach(refused -> fates.add(refused.kind() + " " + refused.field()));
    receipts.turnedAway.forEach(operation -> fates.add("turned away"));
    assertThat(String.join(" ", fates)).isEqualTo(expected);
    assertThat(receipts.whyTurnedAway != null).isEqualTo(expected.equals("turned away"));
  }
}
