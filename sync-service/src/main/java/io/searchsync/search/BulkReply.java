package io.searchsync.search;

import io.searchsync.base.Json;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** The answer to a bulk request: {@code {"errors": ..., "items": [{"index": {...}}, ...]}}. */
public final class BulkReply {
  /**
   * The answer to one operation.
   *
   * @param error a missing node if there is none
   */
  public record Item(int status, JsonNode error) {}

  private static final int ITEM_DEPTH = 4;

  private BulkReply() {}

  /** Every item is read: that a reply says it has no errors proves nothing about what it omits. */
  static List<Item> items(byte[] json) {
    var items = new ArrayList<Item>();
    try (JsonParser parser = Json.MAPPER.createParser(json)) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token == JsonToken.START_OBJECT
            && parser.streamReadContext().getNestingDepth() == ITEM_DEPTH) {
          items.add(item(parser));
        }
      }
    }
    return items;
  }

  private static Item item(JsonParser parser) {
    int status = 0;
    JsonNode error = MissingNode.getInstance();
    for (String name = parser.nextName(); name != null; name = parser.nextName()) {
      parser.nextToken();
      switch (name) {
        case "status" -> status = parser.getIntValue();
        case "error" -> error = parser.readValueAsTree();
        default -> parser.skipChildren();
      }
    }
    return new Item(status, error);
  }
}
