package io.searchsync.search;

import io.searchsync.runtime.Json;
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

  private final byte[] json;
  private final boolean faultless;

  BulkReply(byte[] json) {
    this.json = json;
    try (JsonParser parser = Json.MAPPER.createParser(json)) {
      faultless =
          parser.nextToken() == JsonToken.START_OBJECT
              && "errors".equals(parser.nextName())
              && parser.nextToken() == JsonToken.VALUE_FALSE;
    }
  }

  /** Whether the reply opens by saying that no item has an error, so that few need reading. */
  public boolean faultless() {
    return faultless;
  }

  public List<Item> items() {
    var items = new ArrayList<Item>();
    try (JsonParser parser = Json.MAPPER.createParser(json)) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token == JsonToken.START_OBJECT
            && parser.streamReadContext().getNestingDepth() == ITEM_DEPTH) {
          items.add(read(parser));
        }
      }
    }
    return items;
  }

  private static Item read(JsonParser parser) {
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
