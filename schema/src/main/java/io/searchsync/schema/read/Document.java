package io.searchsync.schema.read;

import io.searchsync.schema.key.DocumentId;
import io.searchsync.schema.key.Placement;
import io.searchsync.schema.model.HiddenFields;
import io.searchsync.schema.model.References;
import java.util.List;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * A document as MySQL says it is.
 *
 * @param body UTF-8 JSON on one line, hidden fields included; shared, not copied
 */
@SuppressWarnings("ArrayRecordComponent") // The body goes into a bulk request as it is.
public record Document(DocumentId id, Placement placement, byte[] body, long slot, int checksum) {
  /** The body without its hidden fields, with every digit of its numbers. */
  public JsonNode source() {
    return ((ObjectNode) Parser.JSON.readTree(body))
        .remove(List.of(HiddenFields.SLOT, HiddenFields.CHECKSUM, References.FIELD));
  }

  /** Loaded on first use, which syncing never needs. */
  private static final class Parser {
    static final JsonMapper JSON =
        JsonMapper.builder(
                JsonFactory.builder()
                    .streamReadConstraints(
                        StreamReadConstraints.builder()
                            .maxStringLength(Integer.MAX_VALUE)
                            .maxNameLength(Integer.MAX_VALUE)
                            .build())
                    .build())
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();
  }
}
