package io.searchsync.base;

import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** JSON for the control schema and the search server. */
public final class Json {
  public static final JsonMapper MAPPER = JsonMapper.shared();

  private Json() {}

  public static ObjectNode object() {
    return MAPPER.createObjectNode();
  }

  public static ObjectNode object(String text) {
    return (ObjectNode) MAPPER.readTree(text);
  }

  /** The tree of maps, lists, records and plain values. */
  public static ObjectNode of(Object value) {
    return MAPPER.valueToTree(value);
  }
}
