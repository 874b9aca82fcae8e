package io.searchsync.reconciler;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Tells drift from changes that are merely on their way:
 *
 * <ol>
 *   <li>read the copies with their versions;
 *   <li>read the source, which is therefore at least as new as those copies;
 *   <li>let every change up to that read settle;
 *   <li>read the copies again.
 * </ol>
 *
 * A copy that differs from step 2 and kept its version is drift: any change that explained the
 * difference would have rewritten it. An absent document has no version, and could have come and
 * gone between steps 1 and 4, so for it the stream is asked whether its row changed.
 *
 * <p>A pass can meet one id twice, as a suspect and as a stray, and keeps no list of what it has
 * met. So each drift has one owner: the suspect if the document's own slot is wrong, and otherwise
 * the first of the id's wrong copies.
 */
public final class Recheck {
  /**
   * @param rest what is left of the sweep, or null if nothing is
   */
  public record Outcome(List<Drift> drift, @Nullable Sweep rest) {}

  private final SourceSide source;
  private final IndexSide index;
  private final LiveChanges changes;

  public Recheck(SourceSide source, IndexSide index, LiveChanges changes) {
    this.source = source;
    this.index = index;
    this.changes = changes;
  }

  /** Looks into the suspects and one page of the sweep. Changes are settled once at most. */
  public Outcome run(List<String> suspects, @Nullable Sweep sweep) {
    IndexSide.Page page = sweep == null ? new IndexSide.Page(List.of(), null) : index.list(sweep);
    List<Copy> strays = strays(page.copies());
    var ids = new LinkedHashSet<>(suspects);
    strays.forEach(stray -> ids.add(stray.id()));
    Map<String, Evidence> evidence = ids.isEmpty() ? Map.of() : gather(ids);

    var drift = new ArrayList<Drift>();
    for (String id : suspects) {
      Evidence found = evidence.get(id);
      if (found != null && found.wrongInOwnSlot()) {
        drift.add(found.toDrift());
      }
    }
    for (Copy stray : strays) {
      Evidence found = evidence.get(stray.id());
      if (found != null && !found.wrongInOwnSlot() && found.isFirstWrong(stray)) {
        drift.add(found.toDrift());
      }
    }
    return new Outcome(drift, page.rest());
  }

  /** Looks into one id outside any pass. */
  public Optional<Drift> one(String id) {
    return Optional.ofNullable(gather(Set.of(id)).get(id))
        .filter(Evidence::drifted)
        .map(Evidence::toDrift);
  }

  private List<Copy> strays(List<Copy> listed) {
    Map<String, Expected> rows =
        listed.isEmpty()
            ? Map.of()
            : source.read(listed.stream().map(Copy::id).distinct().toList());
    return listed.stream()
        .filter(
            copy -> {
              Expected row = rows.get(copy.id());
              return row == null || !row.hosts(copy);
            })
        .toList();
  }

  private Map<String, Evidence> gather(Set<String> ids) {
    LiveChanges.Mark mark = changes.mark();
    Map<String, List<Copy>> before = index.copies(ids);
    Map<String, Expected> rows = source.read(ids);
    List<String> differing =
        ids.stream()
            .filter(id -> !equal(rows.get(id), before.getOrDefault(id, List.of())))
            .toList();
    if (differing.isEmpty()) {
      return Map.of();
    }
    mark.settle();
    Map<String, List<Copy>> after = index.copies(differing);

    var evidence = new HashMap<String, Evidence>();
    differing.forEach(
        id ->
            evidence.put(
                id,
                new Evidence(
                    id,
                    rows.get(id),
                    before.getOrDefault(id, List.of()),
                    after.getOrDefault(id, List.of()))));
    Set<String> absent =
        evidence.values().stream()
            .filter(Evidence::absentThroughout)
            .map(Evidence::id)
            .collect(Collectors.toSet());
    if (!absent.isEmpty()) {
      mark.changed(absent).forEach(evidence::remove);
    }
    return evidence;
  }

  private static boolean equal(@Nullable Expected row, List<Copy> copies) {
    return row == null ? copies.isEmpty() : copies.size() == 1 && row.matches(copies.get(0));
  }
}
