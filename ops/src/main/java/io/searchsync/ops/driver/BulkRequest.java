package io.searchsync.ops.driver;

import static io.searchsync.ops.driver.RestClient.JSON;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.BooleanSupplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The items of one _bulk body, some of which a proxy keeps from the server. */
final class BulkRequest {
  private record Item(String operation, JsonNode target, String lines, boolean rejected) {}

  private final List<Item> items = new ArrayList<>();

  BulkRequest(String body, BooleanSupplier rejectNext) {
    Iterator<String> lines = body.lines().iterator();
    while (lines.hasNext()) {
      String line = lines.next();
      var action = JSON.readTree(line).properties().iterator().next();
      String source = action.getKey().equals("delete") ? "" : lines.next() + "\n";
      items.add(
          new Item(
              action.getKey(), action.getValue(), line + "\n" + source, rejectNext.getAsBoolean()));
    }
  }

  int size() {
    return items.size();
  }

  long rejected() {
    return items.stream().filter(Item::rejected).count();
  }

  /** The body without the rejected items. */
  String accepted() {
    var body = new StringBuilder();
    items.stream().filter(item -> !item.rejected).forEach(item -> body.append(item.lines));
    return body.toString();
  }

  /** The server's results for the accepted items, with a 429 in the place of each other one. */
  String replyWith(JsonNode results) {
    ObjectNode reply = JSON.createObjectNode().put("errors", true);
    ArrayNode merged = reply.putArray("items");
    Iterator<JsonNode> next = results.iterator();
    for (Item item : items) {
      if (item.rejected) {
        ObjectNode result = merged.addObject().putObject(item.operation).put("status", 429);
        result.put("_id", item.target.path("_id").asString(""));
        result
            .putObject("error")
            .put("type", "es_rejected_execution_exception")
            .put("reason", "queue is full");
      } else {
        merged.add(next.next());
      }
    }
    return reply.toString();
  }
}
