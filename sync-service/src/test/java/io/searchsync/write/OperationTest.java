package io.searchsync.write;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.schema.key.DocumentId;
import io.searchsync.schema.key.PlacedId;
import io.searchsync.schema.key.Placement;
import io.searchsync.schema.read.Document;
import io.searchsync.schema.read.DocumentBatch;
import io.searchsync.schema.read.Refusal;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OperationTest {
  private static final DocumentId KETTLE = new DocumentId("kettle");
  private static final DocumentId UNFIT = new DocumentId("unfit");
  private static final DocumentId GONE = new DocumentId("gone");

  /** The kettle is at the seller bob's, and one row cannot become a document. */
  private static final DocumentBatch READ =
      new DocumentBatch(
          List.of(new Document(KETTLE, Placement.of("bob"), new byte[1], 0, 0)),
          List.of(new Refusal(UNFIT, null, "too large")),
          null);

  private static List<String> words(List<Operation> operations) {
    return operations.stream()
        .map(
            one ->
                "%s %s at '%s' %d"
                    .formatted(
                        one.body() == null ? "delete" : "index",
                        one.id(),
                        one.placement().value(),
                        one.version()))
        .toList();
  }

  @Test
  void onlyADocumentWithoutARowIsDeleted() {
    List<Stale> asked = Stream.of(KETTLE, UNFIT, GONE).map(Stale::of).toList();
    assertThat(words(Operation.plan(READ, 9, false, asked)))
        .containsExactly("index kettle at 'bob' 9", "delete gone at '' 9");
    assertThat(words(Operation.plan(READ, 9, false, List.of())))
        .containsExactly("index kettle at 'bob' 9");
  }

  @Test
  void aRoutedDeleteGoesToEachKnownPlacementAndNowhereElse() {
    List<Stale> asked =
        List.of(
            Stale.of(GONE), new Stale(GONE, Placement.of("ann")), new Stale(GONE, Placement.BY_ID));
    assertThat(words(Operation.plan(READ, 9, true, asked)))
        .containsExactly(
            "index kettle at 'bob' 9", "delete gone at 'ann' 9", "delete gone at '' 9");
  }

  @Test
  void anIdThatWouldFailTheWholeRequestIsNotDeleted() {
    List<Stale> asked = Stream.of("", "耳".repeat(171)).map(DocumentId::new).map(Stale::of).toList();
    assertThat(words(Operation.plan(READ, 9, false, asked)))
        .containsExactly("index kettle at 'bob' 9");
  }

  @Test
  void aCopyLeftBehindIsDeletedOneVersionBelowTheNewOne() {
    List<PlacedId> copies =
        List.of(
            new PlacedId(KETTLE, Placement.of("ann")),
            new PlacedId(KETTLE, Placement.of("bob")),
            new PlacedId(UNFIT, Placement.of("ann")),
            new PlacedId(GONE, Placement.of("ann")));
    assertThat(words(Operation.planLeftBehind(READ, 9, copies)))
        .containsExactly("delete kettle at 'ann' 8");
  }
}
