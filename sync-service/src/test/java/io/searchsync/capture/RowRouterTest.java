package io.searchsync.capture;

import static io.searchsync.binlog.RecordedBinlog.BRANDS;
import static io.searchsync.binlog.RecordedBinlog.GOODS;
import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.base.ManualTicker;
import io.searchsync.base.Meters;
import io.searchsync.binlog.RecordedBinlog;
import io.searchsync.kafka.Subject;
import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.Table;
import io.searchsync.schema.key.Identity;
import io.searchsync.schema.model.Cascade;
import io.searchsync.schema.model.ColumnCondition;
import io.searchsync.schema.model.Watch;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Goods that show their brand's name, with their sales and its fans as counters. */
class RowRouterTest {
  private static final List<Watch> WATCHES =
      List.of(
          new Watch(
              0,
              GOODS,
              GOODS.primaryKey(),
              true,
              columns(GOODS, "id seller brand title sales details"),
              columns(GOODS, "sales"),
              List.of(),
              "",
              "",
              -1,
              List.of(),
              false),
          new Watch(
              1,
              BRANDS,
              BRANDS.primaryKey(),
              false,
              columns(BRANDS, "id name fans"),
              columns(BRANDS, "fans"),
              List.of(),
              "brand",
              "",
              0,
              List.of(GOODS.column("brand").orElseThrow()),
              false));

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
      INSERT INTO goods; CHANGES 1, CHANGES 18446744073709551615
      UPDATE goods SET title = 'pot'; CHANGES 1
      UPDATE goods SET unused; ""
      UPDATE goods SET sales = 1; COUNTERS 1
      UPDATE goods SET sales = 2; CHANGES 1
      UPDATE goods SET id = 2; CHANGES 1, CHANGES 2
      DELETE FROM goods; CHANGES 18446744073709551615
      UPDATE goods SET details; CHANGES 2
      UPDATE goods SET title = REPEAT; CHANGES 2
      UPDATE goods SET title = 'minimal'; CHANGES 2
      UPDATE brands SET name; CHANGES goods of [7]
      UPDATE brands SET fans; COUNTERS goods of [7]
      DELETE FROM brands; CHANGES goods of [8], CHANGES term 3:8
      """)
  void aRowLeadsToItsDocuments(String statement, String expected) throws IOException {
    assertThat(route(statement, null, Cascade.Reach.REFERENCE)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
      INSERT INTO goods; CHANGES 1, CHANGES 18446744073709551615
      UPDATE goods SET seller; CHANGES 1 from 'ann'
      UPDATE goods SET id = 2; CHANGES 1 from 'bob', CHANGES 2
      DELETE FROM goods; CHANGES 18446744073709551615 from ''
      UPDATE goods SET title = 'minimal'; CHANGES 2 from '', owed: a session logged rows without the column seller
      """)
  void aRoutedDocumentsEventSaysWhereItLay(String statement, String expected) throws IOException {
    assertThat(route(statement, GOODS.column("seller").orElseThrow(), Cascade.Reach.REFERENCE))
        .isEqualTo(expected);
  }

  @Test
  void aCascadeThatNoTermTracesIsOwed() throws IOException {
    assertThat(route("DELETE FROM brands", null, Cascade.Reach.UNKNOWN))
        .contains("owed: a change to shop.brands cascades");
    assertThat(route("UPDATE brands SET name", null, Cascade.Reach.UNKNOWN)).doesNotContain("owed");
  }

  @Test
  void aValueIsJudgedOnceAndOnlyWhileThatIsCheap() throws IOException {
    Watch brands = WATCHES.get(1);
    var conditional =
        List.of(
            new Watch(
                1,
                BRANDS,
                brands.link(),
                false,
                brands.used(),
                brands.counters(),
                List.of(new ColumnCondition(brands.link().get(0), "unread")),
                "",
                "",
                0,
                List.of(),
                false));
    var ticker = new ManualTicker();
    var asked = new ArrayList<String>();
    var sieve =
        new Sieve(
            conditional,
            query -> {
              asked.add(query);
              ticker.advance(Duration.ofSeconds(1));
              return List.of(false);
            },
            ticker);
    assertThat(passesOver(sieve, "UPDATE brands SET name")).isTrue();
    assertThat(passesOver(sieve, "UPDATE brands SET fans")).isTrue();
    assertThat(passesOver(sieve, "DELETE FROM brands"))
        .as("another value, with no time left")
        .isFalse();
    ticker.advance(Duration.ofMinutes(1));
    assertThat(passesOver(sieve, "DELETE FROM brands")).isTrue();
    assertThat(asked).hasSize(2);
  }

  private static boolean passesOver(Sieve sieve, String statement) throws IOException {
    var passedOver = new BitSet();
    RecordedBinlog.Logged logged = RecordedBinlog.of(statement);
    logged.read(
        List.of(
            (before, after, found) ->
                found.or(sieve.passedOver(logged.table(), before, after, RecordedBinlog.SPELLING))),
        passedOver);
    return passedOver.get(1);
  }

  private static String route(String statement, Column routing, Cascade.Reach reach)
      throws IOException {
    var routes =
        new Routes(
            "goods",
            1,
            WATCHES,
            List.of(new Cascade(BRANDS, BRANDS.primaryKey(), true, false, reach, 3)),
            routing,
            new Identity(GOODS.primaryKey()),
            new Sieve(WATCHES, query -> List.of(), System::nanoTime));
    RecordedBinlog.Logged logged = RecordedBinlog.of(statement);
    var found = new Unpublished();
    logged.read(
        new RowRouter(routes, RecordedBinlog.SPELLING, Meters.UNCOUNTED).listeners(logged.table()),
        found);

    var words = new ArrayList<String>();
    found.subjects.forEach(
        (destination, subjects) ->
            subjects.forEach(subject -> words.add(destination.lane() + " " + describe(subject))));
    found.debts.values().forEach(reason -> words.add("owed: " + reason));
    return String.join(", ", words);
  }

  private static String describe(Subject subject) {
    if (subject instanceof Subject.Document document) {
      return document.id()
          + (document.before() == null ? "" : " from '" + document.before().value() + "'");
    }
    return subject instanceof Subject.Link link
        ? "goods of " + link.values()
        : "term " + ((Subject.Reference) subject).term();
  }

  private static BitSet columns(Table table, String names) {
    var positions = new BitSet();
    Stream.of(names.split(" "))
        .forEach(name -> positions.set(table.column(name).orElseThrow().position()));
    return positions;
  }
}
