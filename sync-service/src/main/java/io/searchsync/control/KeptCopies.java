package io.searchsync.control;

import io.searchsync.write.Stale;
import static java.util.Objects.requireNonNull;

import io.searchsync.base.Hashes;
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

  public void keep(long generation, List<Stale> copies) {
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
                            Hashes.sha256(copy.id()),
                            routingHash(copy),
                            copy.id(),
                            copy.oldRouting()
                          })
                  .toList())
          .update();
    }
  }

  public List<Stale> of(long generation, Collection<String> ids) {
    return ids.isEmpty()
        ? List.of()
        : control
            .sql(
                "SELECT document_id, routing FROM kept_copy WHERE generation = :generation AND id_hash IN (:hashes)")
            .param("generation", generation)
            .param("hashes", ids.stream().map(Hashes::sha256).toList())
            .query((row, n) -> new Stale(row.getString(1), row.getString(2)))
            .list();
  }

  public void forget(long generation, List<Stale> copies) {
    if (!copies.isEmpty()) {
      control
          .sql(
              "DELETE FROM kept_copy WHERE generation = :generation AND (id_hash, routing_hash) IN (:keys)")
          .param("generation", generation)
          .param(
              "keys",
              copies.stream()
                  .map(copy -> new Object[] {Hashes.sha256(copy.id()), routingHash(copy)})
                  .toList())
          .update();
    }
  }

  private static byte[] routingHash(Stale copy) {
    return Hashes.sha256(requireNonNull(copy.oldRouting()));
  }
}
