package io.searchsync.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.searchsync.schema.key.DocumentId;
import io.searchsync.schema.key.Placement;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** These bytes lie in users' topics across an upgrade. They must stay readable. */
class EventRecordTest {
  private static final String STAMPS = "0000000000000007" + "0102030405060708" + "00000000000003e8";

  static Stream<Arguments> formatOne() {
    return Stream.of(
        arguments(new Subject.Document(new DocumentId("耳:1"), null), "耳:1", "0100" + STAMPS),
        arguments(
            new Subject.Document(new DocumentId("1"), Placement.of("耳")),
            "1",
            "0101" + STAMPS + "e880b3"),
        arguments(
            new Subject.Document(new DocumentId("1"), Placement.of("")), "1", "0101" + STAMPS),
        arguments(
            new Subject.Link(258, List.of("1", "a\"")),
            "[\"1\",\"a\\\"\"]",
            "0102" + STAMPS + "00000102"),
        arguments(new Subject.Reference("0:5"), "0:5", "0103" + STAMPS));
  }

  @ParameterizedTest
  @MethodSource
  void formatOne(Subject subject, String key, String value) {
    Event event = event(subject);

    var record = new EventRecord(event);
    assertThat(decode(key, value)).containsExactly(event);
    assertThat(record.key()).isEqualTo(key.getBytes(UTF_8));
    assertThat(HexFormat.of().formatHex(EventRecord.value(List.of(record)))).isEqualTo(value);
  }

  @Test
  void pack() {
    List<Event> events =
        List.of(
            event(new Subject.Document(new DocumentId("1"), null)),
            event(new Subject.Document(new DocumentId("23"), Placement.of("r"))));
    String value = "0104" + STAMPS + "000001310000" + "0100023233000172";
    assertThat(decode("1", value)).isEqualTo(events);
    assertThat(
            HexFormat.of()
                .formatHex(EventRecord.value(events.stream().map(EventRecord::new).toList())))
        .isEqualTo(value);
  }

  @Test
  void anyOtherRecordIsUnreadableAndThrowsNothing() {
    assertThat(decode("1", "0200" + STAMPS)).isEmpty();
    assertThat(decode("1", "0109" + STAMPS)).isEmpty();
    assertThat(decode("1", "0100")).isEmpty();
    assertThat(decode("[\"1\"]", "0102" + STAMPS)).isEmpty();
    assertThat(decode("no JSON", "0102" + STAMPS + "00000001")).isEmpty();
    assertThat(decode("1", "0104" + STAMPS)).isEmpty();
    assertThat(decode("1", "0104" + STAMPS + "000001310000" + "00000231")).isEmpty();
    assertThat(EventRecord.decode(null, null)).isEmpty();
  }

  private static Event event(Subject subject) {
    return new Event(7, 0x0102030405060708L, 1000, subject);
  }

  private static List<Event> decode(String key, String value) {
    return EventRecord.decode(key.getBytes(UTF_8), HexFormat.of().parseHex(value));
  }
}
