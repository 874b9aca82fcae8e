package io.searchsync.reconciler;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * A source, an index and the stream between them, in memory. The index shows writes only after a
 * refresh, and {@link #beforeRead} can change or fail anything between any two reads.
 */
final class World implements SourceSide, IndexSide, LiveChanges {
  static final int LISTING_PAGE = 40;

  private record Address(String id, String routing) {}

  final Keys keys;
  final TreeMap<String, Expected> rows;
  Runnable beforeRead = () -> {};
  int largestAnswer;
  long documentsListed;
  int settles;

  private final Map<Address, Copy> written = new HashMap<>();
  private List<Copy> visible = List.of();
  private final List<Address> events = new ArrayList<>();
  private int applied;
  private long version;

  World(Keys keys) {
    this.keys = keys;
    rows = new TreeMap<>(keys.order());
  }

  Expected document(String id, String routing, int checksum) {
    return new Expected(id, routing, keys.slot(id), checksum, null);
  }

  /** A change that the stream carries; a null row is a delete. */
  void commit(String id, Expected row) {
    Expected old = row == null ? rows.remove(id) : rows.put(id, row);
    events.add(new Address(id, old == null ? null : old.routing()));
  }

  void deliver(int count) {
    for (int end = (int) Math.min(events.size(), (long) applied + count);
        applied < end;
        applied++) {
      rewrite(events.get(applied).id(), events.get(applied).routing());
    }
  }

  void rewrite(String id, String oldRouting) {
    erase(id, oldRouting);
    Expected row = row(id);
    if (row != null && row.refusal() == null) {
      store(row);
    }
  }

  void store(Expected row) {
    store(row.id(), row.routing(), row.slot(), row.checksum());
  }

  void store(String id, String routing, Long slot, Integer checksum) {
    written.put(new Address(id, routing), new Copy(id, routing, slot, checksum, ++version));
  }

  void erase(String id, String routing) {
    written.remove(new Address(id, routing));
  }

  void refresh() {
    visible = written.values().stream().sorted(Comparator.comparingLong(Copy::version)).toList();
  }

  private Expected row(String id) {
    return id.startsWith("junk") ? null : rows.get(id);
  }

  @Override
  public Map<String, Expected> read(Collection<String> ids) {
    beforeRead.run();
    largestAnswer = Math.max(largestAnswer, ids.size());
    return ids.stream()
        .map(this::row)
        .filter(Objects::nonNull)
        .collect(Collectors.toMap(Expected::id, row -> row));
  }

  @Override
  public List<Digest> checksums(List<SlotRange> ranges, Collection<String> ids) {
    Set<String> wanted = ids == null ? null : Set.copyOf(ids);
    return digests(
        ranges,
        copy -> wanted == null || wanted.contains(copy.id()),
        copy -> (long) copy.checksum());
  }

  @Override
  public List<Digest> slots(List<SlotRange> ranges) {
    return digests(ranges, copy -> true, Copy::slot);
  }

  private List<Digest> digests(
      List<SlotRange> ranges, Predicate<Copy> filter, Function<Copy, Long> value) {
    beforeRead.run();
    return ranges.stream()
        .map(
            range -> {
              Digest digest = Digest.EMPTY;
              for (Copy copy : visible) {
                if (within(copy, range) && filter.test(copy)) {
                  digest = digest.plus(value.apply(copy));
                }
              }
              return digest;
            })
        .toList();
  }

  @Override
  public Map<String, List<Copy>> copies(Collection<String> ids) {
    beforeRead.run();
    largestAnswer = Math.max(largestAnswer, ids.size());
    documentsListed += ids.size();
    Set<String> wanted = Set.copyOf(ids);
    return visible.stream()
        .filter(copy -> wanted.contains(copy.id()))
        .collect(Collectors.groupingBy(Copy::id));
  }

  @Override
  public Page list(Sweep sweep) {
    beforeRead.run();
    List<Copy> page =
        visible.stream()
            .filter(copy -> copy.version() >= sweep.position())
            .filter(
                copy ->
                    copy.slot() == null
                        ? sweep.unslotted()
                        : sweep.ranges().stream().anyMatch(range -> within(copy, range)))
            .limit(LISTING_PAGE)
            .toList();
    documentsListed += page.size();
    return new Page(
        page,
        page.size() < LISTING_PAGE ? null : sweep.from(page.get(LISTING_PAGE - 1).version() + 1));
  }

  private static boolean within(Copy copy, SlotRange range) {
    return copy.slot() != null && copy.slot() >= range.from() && copy.slot() < range.to();
  }

  @Override
  public Mark mark() {
    int start = events.size();
    return new Mark() {
      private int end;

      @Override
      public void settle() {
        beforeRead.run();
        settles++;
        end = events.size();
        deliver(Integer.MAX_VALUE);
        refresh();
      }

      @Override
      public Set<String> changed(Set<String> ids) {
        return events.subList(start, end).stream()
            .map(Address::id)
            .filter(ids::contains)
            .collect(Collectors.toSet());
      }
    };
  }
}
