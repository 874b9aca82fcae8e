package io.searchsync.capture;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.control.Gtids;
import io.searchsync.control.Position;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class CursorTest {
  private static final UUID SERVER = new UUID(1, 1);

  private final Cursor cursor = new Cursor(at("binlog.000009", 100, "1-5"));

  private static Position at(String file, long offset, String numbers) {
    return new Position(file, offset).with(Gtids.parse(SERVER + ":" + numbers));
  }

  private boolean begin(long offset, long number) {
    return cursor.begin(offset, Gtids.of(SERVER, null, number));
  }

  @Test
  void aHalfReceivedTransactionIsFencedAndNotStored() {
    assertThat(begin(100, 6)).isTrue();
    cursor.readUpTo(180);

    assertThat(cursor.sent().gtids()).hasToString(SERVER + ":1-6");
    assertThat(at("binlog.000009", 100, "1-6").covers(cursor.sent())).isFalse();
    assertThat(cursor.passes(at("binlog.000009", 200, "1-6"))).isFalse();
    assertThat(cursor.boundary().offset()).isEqualTo(100);
    assertThat(cursor.boundary().gtids()).hasToString(SERVER + ":1-5");
  }

  @Test
  void aFormerEndClosesATransactionOfAnyKind() {
    begin(100, 6);
    cursor.readUpTo(200);

    assertThat(cursor.passes(at("binlog.000009", 200, "1-6"))).isTrue();
    assertThat(cursor.takeUnlogged(at("binlog.000009", 200, "1-6"))).isFalse();
    assertThat(cursor.boundary().offset()).isEqualTo(200);
  }

  @Test
  void anEarlierEndClosesNothing() {
    begin(100, 6);
    cursor.readUpTo(180);

    assertThat(cursor.passes(at("binlog.000009", 100, "1-5"))).isTrue();
    assertThat(cursor.boundary().gtids()).hasToString(SERVER + ":1-5");
  }

  @Test
  void aNewFileClosesTheOldOne() {
    begin(100, 6);
    cursor.rotate("binlog.000010", 4);

    assertThat(cursor.passes(at("binlog.000009", 1L << 33, "1-6"))).isTrue();
    assertThat(cursor.passes(at("binlog.000010", 198, "1-6"))).isFalse();
    assertThat(cursor.boundary().gtids()).hasToString(SERVER + ":1-6");
  }

  @Test
  void whatWasVisibleAtTheStartIsPassedOverAndWhatWasNeverLoggedIsToldOnce() {
    assertThat(begin(100, 5)).isFalse();

    assertThat(cursor.takeUnlogged(at("binlog.000009", 100, "1-9"))).isTrue();
    assertThat(cursor.takeUnlogged(at("binlog.000009", 100, "1-9"))).isFalse();
  }
}
