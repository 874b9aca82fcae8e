package io.searchsync.control;

import io.searchsync.base.Hashes;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Which dead letters are meant. A null filter matches all.
 *
 * @param cause a kind, or part of the cause's text
 */
public record DeadLetterFilter(
    List<Long> generations, @Nullable String id, @Nullable String cause, @Nullable String field) {
  /**
   * Unless it is asked for by number, the previous generation is left out, since no search is about
   * to depend on it.
   */
  public static List<Long> generations(
      Indices indices, @Nullable String index, @Nullable Long generation) {
    Collection<SearchIndex> chosen =
        index == null ? indices.all() : List.of(indices.require(index));
    return chosen.stream()
        .flatMap(found -> found.current().stream())
        .filter(
            found ->
                generation == null
                    ? found.state() != Generation.State.PREVIOUS
                    : found.id() == generation)
        .map(Generation::id)
        .sorted()
        .toList();
  }

  public DeadLetterFilter in(long generation) {
    return new DeadLetterFilter(List.of(generation), id, cause, field);
  }

  /** A condition on the table dead_letter, for {@link #values}. */
  String sql() {
    return (generations.isEmpty() ? "FALSE" : "generation IN (:generations)")
        + (id == null ? "" : " AND id_hash = :hash")
        + (cause == null ? "" : " AND (kind = :cause OR INSTR(cause, :cause) > 0)")
        + (field == null ? "" : " AND field = :field");
  }

  Map<String, Object> values() {
    return Map.of(
        "generations",
        generations,
        "hash",
        Hashes.sha256(Objects.toString(id, "")),
        "cause",
        Objects.toString(cause, ""),
        "field",
        Objects.toString(field, ""));
  }
}
