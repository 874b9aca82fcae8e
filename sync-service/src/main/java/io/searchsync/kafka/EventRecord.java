package io.searchsync.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.searchsync.base.Json;
import io.searchsync.schema.key.DocumentId;
import io.searchsync.schema.key.Placement;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** An event as the bytes of a Kafka record. docs/architecture.md gives the format. */
final class EventRecord {
  private static final byte FORMAT = 1;
  private static final int HEADER_BYTES = 2 + 3 * Long.BYTES;
  private static final int PACKED_HEADER_BYTES = 1 + 2 * Short.BYTES;
  private static final byte[] NOTHING = {};

  private static final byte DOCUMENT = 0;
  private static final byte ROUTED_DOCUMENT = 1;
  private static final byte LINK = 2;
  private static final byte REFERENCE = 3;
  private static final byte PACK = 4;

  private final Event event;
  private final byte kind;
  private final byte[] key;
  private final byte[] addition;

  EventRecord(Event event) {
    this.event = event;
    if (event.subject() instanceof Subject.Document document) {
      Placement before = document.before();
      kind = before == null ? DOCUMENT : ROUTED_DOCUMENT;
      key = document.id().text().getBytes(UTF_8);
      addition = before == null ? NOTHING : before.value().getBytes(UTF_8);
    } else if (event.subject() instanceof Subject.Link link) {
      kind = LINK;
      key = Json.MAPPER.writeValueAsBytes(link.values());
      addition = ByteBuffer.allocate(Integer.BYTES).putInt(link.watch()).array();
    } else {
      kind = REFERENCE;
      key = ((Subject.Reference) event.subject()).term().getBytes(UTF_8);
      addition = NOTHING;
    }
  }

  byte[] key() {
    return key;
  }

  /** The bytes that depend on the subject. */
  int size() {
    return key.length + addition.length;
  }

  /** The value of one record for all these events, which share a generation and a tick. */
  static byte[] value(List<EventRecord> records) {
    EventRecord first = records.get(0);
    if (records.size() == 1) {
      byte[] value = new byte[HEADER_BYTES + first.addition.length];
      first.begin(value, first.kind).put(first.addition);
      return value;
    }
    byte[] value =
        new byte
            [HEADER_BYTES
                + records.stream().mapToInt(one -> PACKED_HEADER_BYTES + one.size()).sum()];
    ByteBuffer out = first.begin(value, PACK);
    for (EventRecord one : records) {
      out.put(one.kind).putShort((short) one.key.length).put(one.key);
      out.putShort((short) one.addition.length).put(one.addition);
    }
    return value;
  }

  private ByteBuffer begin(byte[] value, byte recordKind) {
    return ByteBuffer.wrap(value)
        .put(FORMAT)
        .put(recordKind)
        .putLong(event.generation())
        .putLong(event.tick())
        .putLong(event.committedMillis());
  }

  /** The events of a record, which share a generation and a tick. None if it has another format. */
  static List<Event> decode(byte @Nullable [] key, byte @Nullable [] value) {
    if (key == null || value == null || value.length < HEADER_BYTES || value[0] != FORMAT) {
      return List.of();
    }
    ByteBuffer in = ByteBuffer.wrap(value, 2, value.length - 2);
    long generation = in.getLong();
    long tick = in.getLong();
    long committedMillis = in.getLong();
    var events = new ArrayList<Event>();
    try {
      do {
        Subject subject =
            value[1] == PACK
                ? subject(in.get(), counted(in), counted(in))
                : subject(value[1], key, next(in, in.remaining()));
        events.add(new Event(generation, tick, committedMillis, subject));
      } while (in.hasRemaining());
    } catch (BufferUnderflowException | JacksonException | IllegalArgumentException e) {
      return List.of();
    }
    return events;
  }

  private static byte[] counted(ByteBuffer in) {
    return next(in, Short.toUnsignedInt(in.getShort()));
  }

  private static byte[] next(ByteBuffer in, int length) {
    byte[] bytes = length == 0 ? NOTHING : new byte[length];
    in.get(bytes);
    return bytes;
  }

  private static Subject subject(byte kind, byte[] key, byte[] addition) {
    return switch (kind) {
      case DOCUMENT -> new Subject.Document(new DocumentId(new String(key, UTF_8)), null);
      case ROUTED_DOCUMENT ->
          new Subject.Document(
              new DocumentId(new String(key, UTF_8)), Placement.of(new String(addition, UTF_8)));
      case LINK ->
          new Subject.Link(
              ByteBuffer.wrap(addition).getInt(),
              List.of(Json.MAPPER.readValue(key, String[].class)));
      case REFERENCE -> new Subject.Reference(new String(key, UTF_8));
      default -> throw new IllegalArgumentException("No record has the kind " + kind);
    };
  }
}
