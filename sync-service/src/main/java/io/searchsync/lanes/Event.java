package io.searchsync.lanes;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.searchsync.runtime.Json;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * One Kafka record. docs/architecture.md gives the format.
 *
 * @param tick a snapshot at this tick or later holds the change
 * @param committedMillis when MySQL committed the oldest change of its batch
 */
record Event(long generation, long tick, long committedMillis, Subject subject) {
  private static final byte FORMAT = 1;
  private static final int HEADER_BYTES = 2 + 3 * Long.BYTES;
  private static final byte DOCUMENT = 0;
  private static final byte ROUTED_DOCUMENT = 1;
  private static final byte LINK = 2;
  private static final byte REFERENCE = 3;

  byte[] key() {
    if (subject instanceof Subject.Link link) {
      return Json.MAPPER.writeValueAsBytes(link.values());
    }
    return (subject instanceof Subject.Document document
            ? document.id()
            : ((Subject.Reference) subject).term())
        .getBytes(UTF_8);
  }

  byte[] value() {
    if (subject instanceof Subject.Link link) {
      return header(LINK, Integer.BYTES).putInt(link.watch()).array();
    }
    if (subject instanceof Subject.Document document && document.oldRouting() != null) {
      byte[] routing = document.oldRouting().getBytes(UTF_8);
      return header(ROUTED_DOCUMENT, routing.length).put(routing).array();
    }
    return header(subject instanceof Subject.Document ? DOCUMENT : REFERENCE, 0).array();
  }

  private ByteBuffer header(byte kind, int moreBytes) {
    return ByteBuffer.allocate(HEADER_BYTES + moreBytes)
        .put(FORMAT)
        .put(kind)
        .putLong(generation)
        .putLong(tick)
        .putLong(committedMillis);
  }

  /** Null for a record in another format. */
  static @Nullable Event decode(byte @Nullable [] key, byte @Nullable [] value) {
    if (key == null || value == null || value.length < HEADER_BYTES || value[0] != FORMAT) {
      return null;
    }
    ByteBuffer in = ByteBuffer.wrap(value, 2, value.length - 2);
    long generation = in.getLong();
    long tick = in.getLong();
    long committedMillis = in.getLong();
    Subject subject =
        switch (value[1]) {
          case DOCUMENT -> new Subject.Document(new String(key, UTF_8), null);
          case ROUTED_DOCUMENT ->
              new Subject.Document(new String(key, UTF_8), UTF_8.decode(in).toString());
          case LINK -> link(key, in);
          case REFERENCE -> new Subject.Reference(new String(key, UTF_8));
          default -> null;
        };
    return subject == null ? null : new Event(generation, tick, committedMillis, subject);
  }

  private static @Nullable Subject link(byte[] key, ByteBuffer rest) {
    try {
      return new Subject.Link(rest.getInt(), List.of(Json.MAPPER.readValue(key, String[].class)));
    } catch (BufferUnderflowException | JacksonException e) {
      return null;
    }
  }
}
