package io.searchsync.ops.bench;

import io.searchsync.ops.driver.Daemons;
import io.searchsync.ops.driver.RestClient;
import io.searchsync.ops.driver.SearchClient;
import io.searchsync.ops.process.Await;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** Compares every document of an index with the catalogue, by a 64-bit hash of its content. */
final class IndexCheck {
  private IndexCheck() {}

  /** The ids that are missing, different, doubled or orphaned. */
  static List<String> wrongIds(
      SearchClient search, String index, Catalogue catalogue, Shape shape) {
    long[] expected = new long[catalogue.size() + 1];
    var reading =
        Daemons.run(
            () ->
                catalogue.forEachDocument(
                    shape, (json, id) -> expected[id] = hash(RestClient.JSON.readTree(json))));
    long[] actual = new long[expected.length];
    var wrong = new ArrayList<String>();
    search.forEachDocument(
        index,
        (id, source) -> {
          int row = source.path("id").asInt(0);
          if (row < 1 || row >= actual.length || !id.equals(String.valueOf(row))) {
            wrong.add(id);
          } else {
            actual[row] += hash(source);
          }
        });
    Await.result(reading);
    IntStream.range(1, expected.length)
        .filter(id -> expected[id] != actual[id])
        .forEach(id -> wrong.add(String.valueOf(id)));
    return wrong;
  }

  // Order does not count, of fields or in arrays, since Flink's ARRAY_AGG promises none.
  private static long hash(JsonNode node) {
    long sum = node.getNodeType().name().hashCode();
    if (node.isObject()) {
      for (var field : node.properties()) {
        sum += mix(field.getKey().hashCode() + hash(field.getValue()));
      }
    } else if (node.isArray()) {
      for (JsonNode element : node) {
        sum += hash(element);
      }
    } else if (node.isNumber()) {
      sum += Double.doubleToLongBits(node.asDouble());
    } else {
      String text = node.asString("");
      for (int i = 0; i < text.length(); i++) {
        sum = mix(sum + text.charAt(i));
      }
    }
    return mix(sum);
  }

  private static long mix(long value) {
    long mixed = (value ^ (value >>> 31)) * 0x9E3779B97F4A7C15L;
    return mixed ^ (mixed >>> 29);
  }
}
