package io.searchsync.search;

import io.searchsync.runtime.Json;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * The answer to one operation of a bulk request.
 *
 * @param error a missing node if there is none
 */
public record BulkItem(int status, JsonNode error) {
  private static final int ITEM_DEPTH = 4;

  /** From {@code {"items": [{"index": {...}}, ...]}}, without building a tree of the whole. */
  static List<BulkItem> readAll(InputStream reply) {
    var items = new ArrayList<BulkItem>();
    try (JsonParser parser = Json.MAPPER.createParser(reply)) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token == JsonToken.START_OBJECT
            && parser.streamReadContext().getNestingDepth() == ITEM_DEPTH) {
          items.add(read(parser));
        }
      }
    }
    return items;
  }

  private static BulkItem read(JsonParser parser) {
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
    return new BulkItem(status, error);
  }
}
