package io.searchsync.kafka;

import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Kafka's clients refuse timeouts that contradict each other. Where the user has set one of a pair,
 * the service's own value for the other gives way.
 */
final class ClientTimeouts {
  private static final String REQUEST = "request.timeout.ms";
  private static final String HEARTBEAT = "heartbeat.interval.ms";
  private static final String SESSION = "session.timeout.ms";

  private final Map<String, Object> properties;
  private final Set<String> users;

  private ClientTimeouts(Map<String, Object> properties, Set<String> users) {
    this.properties = properties;
    this.users = users;
  }

  /**
   * @param users the keys that the user has set, which are left as they are
   */
  static void reconcile(Map<String, Object> properties, Set<String> users) {
    var timeouts = new ClientTimeouts(properties, users);
    timeouts.order(REQUEST, 0, "default.api.timeout.ms");
    timeouts.order(REQUEST, timeouts.millis("linger.ms"), "delivery.timeout.ms");
    timeouts.order(HEARTBEAT, 2 * timeouts.millis(HEARTBEAT), SESSION);
    timeouts.order(
        "socket.connection.setup.timeout.ms", 0, "socket.connection.setup.timeout.max.ms");
    if ("consumer".equalsIgnoreCase(String.valueOf(properties.get("group.protocol")))) {
      // Under that protocol the broker decides these.
      Stream.of(HEARTBEAT, SESSION, "partition.assignment.strategy")
          .filter(key -> !users.contains(key))
          .forEach(properties::remove);
    }
  }

  private void order(String shorter, long gap, String longer) {
    if (millis(shorter) == 0 || millis(longer) == 0 || millis(shorter) + gap <= millis(longer)) {
      return;
    }
    if (!users.contains(longer)) {
      properties.put(longer, Long.toString(Math.min(Integer.MAX_VALUE, millis(shorter) + gap)));
    } else if (!users.contains(shorter)) {
      properties.put(shorter, Long.toString(Math.max(1, millis(longer) - gap)));
    }
  }

  /** 0 unless it is a number. Kafka's client says what is wrong with any other value. */
  private long millis(String key) {
    String value = String.valueOf(properties.get(key)).strip();
    return value.matches("\\d{1,10}") ? Long.parseLong(value) : 0;
  }
}
