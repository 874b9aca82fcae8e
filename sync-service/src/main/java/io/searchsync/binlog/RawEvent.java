package io.searchsync.binlog;

import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import java.nio.ByteBuffer;

/**
 * A binlog event with its body undecoded.
 *
 * @param body little-endian, and wrapping its whole array
 * @param whole false if the event is too large to hold, and the body only its beginning
 */
public record RawEvent(EventHeaderV4 header, ByteBuffer body, boolean whole) {}
