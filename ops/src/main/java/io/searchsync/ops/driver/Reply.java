package io.searchsync.ops.driver;

import java.net.http.HttpHeaders;
import tools.jackson.databind.JsonNode;

/** An HTTP response of any status. */
public record Reply(int status, HttpHeaders headers, String body) {
  public JsonNode json() {
    return RestClient.JSON.readTree(body);
  }

  /** The header's first value, or the empty string. */
  public String header(String name) {
    return headers.firstValue(name).orElse("");
  }
}
