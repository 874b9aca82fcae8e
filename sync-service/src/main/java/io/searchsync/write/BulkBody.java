package io.searchsync.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.List;
import tools.jackson.core.io.JsonStringEncoder;

/** The bytes of a bulk request. */
final class BulkBody extends ByteArrayOutputStream {
  private static final byte[] INDEX = "{\"index\":{\"_id\":\"".getBytes(UTF_8);
  private static final byte[] DELETE = "{\"delete\":{\"_id\":\"".getBytes(UTF_8);
  private static final byte[] ROUTING = "\",\"routing\":\"".getBytes(UTF_8);

  BulkBody(List<Operation> operations) {
    super(operations.stream().mapToInt(Operation::approximateBytes).sum());
    long version = 0;
    byte[] ending = {};
    for (Operation operation : operations) {
      if (operation.version() != version) {
        version = operation.version();
        ending =
            ("\",\"version\":" + version + ",\"version_type\":\"external\"}}\n").getBytes(UTF_8);
      }
      byte[] body = operation.body();
      writeBytes(body == null ? DELETE : INDEX);
      writeBytes(JsonStringEncoder.getInstance().quoteAsUTF8(operation.id()));
      String routing = operation.routing();
      if (routing != null && !routing.isEmpty()) {
        writeBytes(ROUTING);
        writeBytes(JsonStringEncoder.getInstance().quoteAsUTF8(routing));
      }
      writeBytes(ending);
      if (body != null) {
        writeBytes(body);
        write('\n');
      }
    }
  }

  /** The buffer itself, filled up to {@link #size}. */
  byte[] bytes() {
    return buf;
  }
}
