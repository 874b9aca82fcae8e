package io.searchsync.control;

import io.searchsync.base.Hashes;
import io.searchsync.schema.key.DocumentId;
import io.searchsync.schema.key.PlacedId;
import io.searchsync.schema.key.Placement;
import java.util.Collection;
import java.util.List;
import org.springframework.stereotype.Component;

/**
 * Where the last good copy of each refused document lies, in a routed index. Its row may move on
 * meanwhile, and then no later event names that routing.
 */
@Component
public class KeptCopies {
  private static final int ROWS_PER_STATEMENT = 500;

  private final ControlSchema control;

  KeptCopies(ControlSchema control) {
    this.control = control;
  }

  public void keep(long generation, List<PlacedId> copies) {
    for (int from = 0; from < copies.size(); from += ROWS_PER_STATEMENT) {
      control
          .sql(
              "INSERT IGNORE INTO kept_copy (generation, id_hash, routing_hash, document_id, routing) VALUES :rows")
          .param(
              "rows",
              copies.subList(from, Math.min(copies.size(), from + ROWS_PER_STATEMENT)).stream()
                  .map(
                      copy ->
                          new Object[] {
                            generation,
                            Hashes.sha256(copy.id().text()),
                            routingHash(copy),
                            copy.id().text(),
                            copy.placement().value()
                          })
                  .toList())
          .update();
    }
  }

  public List<PlacedId> of(long generation, Collection<DocumentId> ids) {
    return ids.isEmpty()
        ? List.of()
        : control
            .sql(
                "SELECT document_id, routing FROM kept_copy WHERE generation = :generation AND id_hash IN (:hashes)")
            .param("generation", generation)
            .param("hashes", DeadLetters.hashes(ids))
            .query(
                (row, n) ->
                    new PlacedId(new DocumentId(row.getString(1)), Placement.of(row.getString(2))))
            .list();
  }

  public void forget(long generation, List<PlacedId> copies) {
    if (!copies.isEmpty()) {
      control
          .sql(
              "DELETE FROM kept_copy WHERE generation = :generation AND id_hash IN (:hashes) AND (id_hash, routing_hash) IN (:keys)")
          .param("hashes", DeadLetters.hashes(copies.stream().map(PlacedId::id).toList()))
          .param("generation", generation)
          .param(
              "keys",
              copies.stream()
                  .map(copy -> new Object[] {Hashes.sha256(copy.id().text()), routingHash(copy)})
                  .toList())
          .update();
    }
  }

  private static byte[] routingHash(PlacedId copy) {
    return Hashes.sha256(copy.placement().value());
  }

  public void forget(long generation) {
    control.sql("DELETE FROM kept_copy WHERE generation = ?").param(generation).update();
  }
}
