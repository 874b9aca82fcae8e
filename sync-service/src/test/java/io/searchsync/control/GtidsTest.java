package io.searchsync.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class GtidsTest {
  private static final UUID ONE = UUID.fromString("3e11fa47-71ca-11e1-9e33-c80aa9429562");
  private static final UUID TWO = UUID.fromString("00000000-0000-0000-0000-00000000000a");

  @Test
  void readsWhatMysqlWrites() {
    Gtids set =
        Gtids.parse(
            TWO + ":1-3,\n" + ONE.toString().toUpperCase(Locale.ROOT) + ":1-5:7:batch:2-4:z9:1");

    assertThat(set)
        .hasToString("%s:1-3,%2$s:1-5:7-7,%2$s:batch:2-4,%2$s:z9:1-1".formatted(TWO, ONE));
    assertThat(set.contains(Gtids.of(ONE, "batch", 3))).isTrue();
    assertThat(set.contains(Gtids.of(ONE, "batch", 5))).isFalse();
    assertThat(Gtids.parse("").isEmpty()).isTrue();
    assertThatIllegalArgumentException().isThrownBy(() -> Gtids.parse(ONE + ":1' OR '"));
  }

  @Test
  void behavesAsASetOfItsMembers() {
    var random = new Random(1);
    for (int round = 0; round < 2000; round++) {
      Set<Integer> some = members(random, 30);
      Set<Integer> others = members(random, 4);

      assertThat(of(some).contains(of(others))).isEqualTo(some.containsAll(others));
      String both = of(some).and(of(others)).toString();
      some.addAll(others);
      assertThat(Gtids.parse(both)).hasToString(of(some).toString());
    }
  }

  private static Set<Integer> members(Random random, int most) {
    return random
        .ints(random.nextInt(most), 0, 24)
        .boxed()
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  private static Gtids of(Set<Integer> members) {
    return members.stream()
        .map(n -> Gtids.of(n < 12 ? ONE : TWO, n % 12 < 8 ? null : "t", 1 + n))
        .reduce(Gtids.NONE, Gtids::and);
  }
}
