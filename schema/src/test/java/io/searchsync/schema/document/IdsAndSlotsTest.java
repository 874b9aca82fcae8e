package io.searchsync.schema.document;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.schema.key.KeyRange;
import io.searchsync.schema.key.RowKey;
import io.searchsync.schema.key.Slots;
import io.searchsync.schema.value.JsonBuffer;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class IdsAndSlotsTest {
  @Provide
  Arbitrary<List<String>> keys() {
    return Arbitraries.strings().withChars("%:253Aa").ofMaxLength(5).list().ofSize(3);
  }

  @Provide
  Arbitrary<BigInteger> integers() {
    Arbitrary<BigInteger> anywhere =
        Arbitraries.bigIntegers()
            .between(BigInteger.valueOf(Long.MIN_VALUE), new BigInteger("18446744073709551615"));
    return Arbitraries.oneOf(
        anywhere,
        Arbitraries.of(0L, 1L << 53, -(1L << 53))
            .flatMap(edge -> Arbitraries.longs().between(edge - 9000, edge + 9000))
            .map(BigInteger::valueOf));
  }

  @Property(seed = "1")
  void idGivesBackItsKey(@ForAll("keys") List<String> key) {
    assertThat(RowKey.of(key).parts(3)).isEqualTo(key);
  }

  @Property(seed = "2")
  void slotsRiseWithKeysAndFitADouble(
      @ForAll("integers") BigInteger a, @ForAll("integers") BigInteger b) {
    long low = Slots.ordered(a.min(b).toString());
    assertThat(low)
        .isLessThanOrEqualTo(Slots.ordered(a.max(b).toString()))
        .isEqualTo(new BigDecimal((double) low).longValueExact());
  }

  @Property(seed = "3")
  void keyIsInARangeExactlyWhenItsSlotIs(@ForAll("integers") BigInteger key) {
    long slot = Slots.ordered(key.toString());
    for (long from = slot - 2; from <= slot + 2; from++) {
      for (long to = from; to <= slot + 3; to++) {
        KeyRange range = Slots.keys(from, to);
        boolean inside =
            key.compareTo(new BigInteger(range.after().text())) > 0
                && key.compareTo(new BigInteger(range.upTo().text())) <= 0;
        assertThat(inside).isEqualTo(from <= slot && slot < to);
      }
    }
  }

  @Property(seed = "4")
  void anyTextSurvivesAsJsonOnOneLine(@ForAll String text) {
    String json = new String(new JsonBuffer().string(text.getBytes(UTF_8)).toArray(), UTF_8);
    assertThat(json).doesNotContain("\n");
    assertThat(Shop.json(json).asString()).isEqualTo(new String(text.getBytes(UTF_8), UTF_8));
  }

  @Test
  void onlyTheCanonicalSpellingIsAnId() {
    assertThat(RowKey.of(List.of("a:b", "5%"))).hasToString("a%3Ab:5%25");
    assertThat(Stream.of("1", "1:2:3", "%3a:1", "%:1"))
        .allMatch(id -> new RowKey(id).parts(2) == null);
  }
}
