package io.searchsync.repair;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.control.UsedTables;
import io.searchsync.schema.catalog.TableName;
import java.util.List;
import org.junit.jupiter.api.Test;

class SteadinessTest {
  private static final List<UsedTables.Filling> GOODS =
      List.of(new UsedTables.Filling(new TableName("shop", "goods"), 1));
  private static final Steadiness FIRST = new Steadiness(GOODS, List.of(0L, 50L, 1000L), 1);

  @Test
  void aFewReusedIdsAreNoFillingButTheyAddUp() {
    Steadiness steady = FIRST.then(new Steadiness(GOODS, List.of(0L, 50L, 994L), 2));

    assertThat(steady.sinceMillis()).isEqualTo(1);
    assertThat(steady.then(new Steadiness(GOODS, List.of(0L, 50L, 988L), 3)).sinceMillis())
        .isEqualTo(3);
  }

  @Test
  void rowsThatArriveShowInAnyKindOfDrift() {
    assertThat(FIRST.then(new Steadiness(GOODS, List.of(1L, 50L, 1000L), 2)).sinceMillis())
        .isEqualTo(2);
    assertThat(FIRST.then(new Steadiness(GOODS, List.of(0L, 150L, 900L), 2)).sinceMillis())
        .isEqualTo(2);
  }

  @Test
  void aTableThatIsCreatedOnceMoreStartsTheWaitAfresh() {
    var again = List.of(new UsedTables.Filling(new TableName("shop", "goods"), 2));

    assertThat(FIRST.then(new Steadiness(again, List.of(0L, 50L, 1000L), 2)).sinceMillis())
        .isEqualTo(2);
  }
}
