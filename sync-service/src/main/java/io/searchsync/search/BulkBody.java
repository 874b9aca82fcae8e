package io.searchsync.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.List;
import tools.jackson.core.io.JsonStringEncoder;

/** The bytes of a bulk request. */
final class BulkBody extends ByteArrayOutputStream {
  private static final byte[] INDEX = "{\"index\":{\"_id\":\"".getBytes(UTF_8);
  private static final byte[] DELETE = "{\"delete\":{\"_id\":\"".getBytes(UTF_8);
  private static final byte[] ROUTING = "\",\"routing\":\"".getBytes(UTF_8);

  BulkBody(List<? extends BulkAction> actions) {
    super(actions.stream().mapToInt(BulkAction::approximateBytes).sum());
    long version = 0;
    byte[] ending = {};
    for (BulkAction action : actions) {
      if (action.version() != version) {
        version = action.version();
        ending =
            ("\",\"version\":" + version + ",\"version_type\":\"external\"}}\n").getBytes(UTF_8);
      }
      byte[] body = action.body();
      writeBytes(body == null ? DELETE : INDEX);
      writeBytes(JsonStringEncoder.getInstance().quoteAsUTF8(action.id().text()));
      String routing = action.placement().routing();
      if (routing != null) {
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
