package io.searchsync.search;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.hc.client5.http.async.AsyncExecChainHandler;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.nio.AsyncEntityProducer;
import org.apache.hc.core5.http.nio.DataStreamChannel;
import org.apache.hc.core5.http.nio.entity.AsyncEntityProducerWrapper;

/** Gathers a large request's body, of which Rest5Client writes only 8 KB for each wake-up. */
final class LargeWrites extends AsyncEntityProducerWrapper implements DataStreamChannel {
  private static final int BYTES = 256 * 1024;

  static final AsyncExecChainHandler HANDLER =
      (request, body, scope, chain, callback) ->
          chain.proceed(
              request,
              body == null || body.getContentLength() < BYTES ? body : new LargeWrites(body),
              scope,
              callback);

  private final ByteBuffer gathered = ByteBuffer.allocate(BYTES);
  private boolean ended;

  private LargeWrites(AsyncEntityProducer body) {
    super(body);
  }

  @Override
  public void produce(DataStreamChannel socket) throws IOException {
    while (!ended && gathered.hasRemaining()) {
      super.produce(this);
    }
    socket.write(gathered.flip());
    if (gathered.compact().position() == 0 && ended) {
      socket.endStream();
    }
  }

  @Override
  public boolean isRepeatable() {
    return false;
  }

  @Override
  public int write(ByteBuffer part) {
    int length = Math.min(part.remaining(), gathered.remaining());
    gathered.put(part.slice(part.position(), length));
    part.position(part.position() + length);
    return length;
  }

  @Override
  public void endStream() {
    ended = true;
  }

  @Override
  public void endStream(List<? extends Header> trailers) {
    endStream();
  }

  @Override
  public void requestOutput() {}
}
