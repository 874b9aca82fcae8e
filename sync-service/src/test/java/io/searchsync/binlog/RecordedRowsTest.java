package io.searchsync.binlog;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.schema.catalog.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecordedRowsTest {
  @Test
  void cellsAreSpelledAsTheReaderSpellsThem() throws IOException {
    var rows = new ArrayList<String>();
    RecordedBinlog.of("INSERT INTO cells")
        .read(
            List.of((before, after, found) -> found.add(spell(RecordedBinlog.CELLS, after))), rows);

    assertThat(rows)
        .containsExactly(
            "-8388608|-0.010|1.0E300|770|2155|0000-00-00|2031-04-05 06:07:08.000123|2031-04-04 22:07:08.500|-01:02:03.004|y|x,y|耳机|ff000000|converted e9",
            "NULL|123456789.001|" + "NULL|".repeat(11) + "e");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
      UPDATE goods SET title = 'pot'; title
      UPDATE goods SET sales = 2; title sales
      UPDATE goods SET id = 2; id
      UPDATE goods SET details; details
      UPDATE goods SET title = 'minimal'; title
      """)
  void anUpdateChangesJustTheColumnsThatItAssigned(String statement, String columns)
      throws IOException {
    var changed = new ArrayList<String>();
    RecordedBinlog.of(statement)
        .read(
            List.of(
                (before, after, found) ->
                    RecordedBinlog.GOODS.columns().stream()
                        .filter(column -> after.changed(column.position(), before))
                        .forEach(column -> found.add(column.name()))),
            changed);

    assertThat(String.join(" ", changed)).isEqualTo(columns);
  }

  @Test
  void aLayoutFitsItsOwnTableAlone() throws IOException {
    RecordedBinlog.Logged goods = RecordedBinlog.of("INSERT INTO goods");

    assertThat(goods.table()).isEqualTo(RecordedBinlog.GOODS.name());
    assertThat(goods.layout().fits(RecordedBinlog.GOODS)).isTrue();
    assertThat(goods.layout().fits(RecordedBinlog.CELLS)).isFalse();
    assertThat(RecordedBinlog.of("INSERT INTO cells").layout().fits(RecordedBinlog.BRANDS))
        .isFalse();
  }

  private static String spell(Table table, RowImage row) {
    return table.columns().stream()
        .map(
            column ->
                row.isNull(column.position()) ? "NULL" : RecordedBinlog.SPELLING.of(column, row))
        .collect(joining("|"));
  }
}
