package io.searchsync.schema.key;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.ColumnKind;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IdPatternTest {
  private static final Map<String, List<String>> VALUES =
      Map.of(
          "int", List.of("1", "-1", "11", "-11", "0"),
          "unsigned", List.of("1", "11", "0"),
          "text", List.of("", "1", "-", "a-", "a", "_1", "1_", "-1"),
          "date", List.of("2031-04-05", "2031-04-11"));

  private static Column column(int position, String type) {
    ColumnKind kind =
        type.equals("text")
            ? ColumnKind.TEXT
            : type.equals("date") ? ColumnKind.DATE : ColumnKind.INTEGER;
    return new Column(
        "c" + position,
        position,
        kind,
        type,
        type,
        type.equals("unsigned"),
        null,
        null,
        List.of(),
        false,
        10,
        0,
        "",
        0);
  }

  @ParameterizedTest
  @CsvSource({
    "int, _, text, true",
    "int, -, text, true",
    "text, _, int, true",
    "unsigned, -, int, true",
    "text, -, unsigned, true",
    "date, '', text, true",
    "text, -, int, false",
    "text, _, text, false",
    "int, '', int, false",
    "int, 0, text, false"
  })
  void twoColumnsCanBeReadBackIfOneShowsWhereItEnds(
      String first, String between, String second, boolean readable) {
    var pattern =
        new IdPattern(List.of(column(0, first), column(1, second)), List.of("", between, ""));
    assertThat(pattern.readable()).hasSize(readable ? 2 : 0);
  }

  @Test
  void whatIsCalledReadableIsReadBackFromEveryId() {
    var random = new Random(1);
    List<String> types = List.copyOf(new TreeSet<>(VALUES.keySet()));
    List<String> separators = List.of("", "-", "--", "_", "_-", "1", ".");
    int checked = 0;
    for (int round = 0; round < 3000; round++) {
      List<Column> columns =
          IntStream.rangeClosed(0, random.nextInt(4))
              .mapToObj(i -> column(i, pick(types, random)))
              .toList();
      var pattern =
          new IdPattern(
              columns,
              IntStream.rangeClosed(0, columns.size())
                  .mapToObj(i -> pick(separators, random))
                  .toList());
      List<String> values =
          columns.stream().map(column -> pick(VALUES.get(column.dataType()), random)).toList();
      String id = pattern.spell(values);
      assertThat(pattern.read(id, pattern.readable()))
          .as(id)
          .isEqualTo(
              pattern.readable().stream().map(column -> values.get(column.position())).toList());
      checked += pattern.readable().size();
    }
    assertThat(checked).isGreaterThan(3000);
  }

  private static String pick(List<String> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
