package io.searchsync.reconciler;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares one range of the source's keys with the index. The caller feeds it the documents in key
 * order. Each page of them is compared as soon as it is full, so both sides are read close together
 * and live changes raise few suspects.
 *
 * <p>A page is cut into blocks of neighbouring slots. One request gives every block's count and sum
 * of checksums, and only the documents of blocks that differ are looked up.
 */
public final class RangeScan {
  /** How many documents make a page and a block. */
  public record Sizes(int page, int block) {
    public static final Sizes USUAL = new Sizes(10_000, 50);
  }

  private record Block(SlotRange range, List<Expected> documents) {}

  private final IndexSide index;
  private final Sizes sizes;
  private final @Nullable SlotTally tally;
  private final List<Expected> page = new ArrayList<>();
  private final List<String> suspects = new ArrayList<>();
  private final List<SlotRange> overfull = new ArrayList<>();

  /** The slots that no page has covered yet. */
  private SlotRange rest;

  private RangeScan(IndexSide index, Sizes sizes, SlotRange range, @Nullable SlotTally tally) {
    this.index = index;
    this.sizes = sizes;
    this.rest = range;
    this.tally = tally;
  }

  /**
   * For slots that rise with the key. The blocks cover the range with no gap, so a stray makes its
   * block differ. The caller must feed every document whose slot is in the range.
   */
  public static RangeScan ordered(IndexSide index, Sizes sizes, SlotRange range) {
    return new RangeScan(index, sizes, range, null);
  }

  /**
   * For slots that are hashes. A range of keys is scattered over all slots, so the index is asked
   * about the page's ids alone. That cannot show strays; the tally of the copies met does, later.
   */
  public static RangeScan hashed(IndexSide index, Sizes sizes, SlotTally tally) {
    return new RangeScan(index, sizes, SlotRange.ALL, tally);
  }

  public void add(Expected document) {
    if (page.size() >= sizes.page()) {
      if (tally != null) {
        compare(SlotRange.ALL);
      } else if (document.slot() != page.get(page.size() - 1).slot()) {
        // Neighbouring 19-digit keys share a slot, which no page may end within.
        compare(new SlotRange(rest.from(), document.slot()));
        rest = new SlotRange(document.slot(), rest.to());
      }
    }
    page.add(document);
  }

  public Leads finish() {
    if (tally == null ? rest.from() < rest.to() : !page.isEmpty()) {
      compare(rest);
    }
    return new Leads(suspects, overfull, false);
  }

  private void compare(SlotRange range) {
    page.sort(Comparator.comparingLong(Expected::slot));
    List<Block> blocks = cut(range);
    List<Digest> found =
        index.checksums(
            blocks.stream().map(Block::range).toList(), tally == null ? null : ids(page.stream()));
    var differing = new ArrayList<Integer>();
    for (int i = 0; i < blocks.size(); i++) {
      List<Expected> documents = blocks.get(i).documents();
      if (found.get(i).equals(digest(documents))) {
        documents.forEach(this::count);
      } else {
        differing.add(i);
      }
    }
    List<String> ids = ids(differing.stream().flatMap(i -> blocks.get(i).documents().stream()));
    Map<String, List<Copy>> copies = ids.isEmpty() ? Map.of() : index.copies(ids);
    differing.forEach(i -> examine(blocks.get(i), found.get(i), copies));
    page.clear();
  }

  private List<Block> cut(SlotRange range) {
    var blocks = new ArrayList<Block>();
    long from = range.from();
    int start = 0;
    for (int i = 1; i < page.size(); i++) {
      long slot = page.get(i).slot();
      if (i - start >= sizes.block() && slot != page.get(i - 1).slot()) {
        blocks.add(new Block(new SlotRange(from, slot), page.subList(start, i)));
        from = slot;
        start = i;
      }
    }
    blocks.add(new Block(new SlotRange(from, range.to()), page.subList(start, page.size())));
    return blocks;
  }

  /** Null if a row was refused, since its block can then never be called equal. */
  private static @Nullable Digest digest(List<Expected> documents) {
    long sum = 0;
    for (Expected document : documents) {
      if (document.refusal() != null) {
        return null;
      }
      sum += document.checksum();
    }
    return new Digest(documents.size(), sum);
  }

  private void examine(Block block, Digest found, Map<String, List<Copy>> copies) {
    Digest accounted = Digest.EMPTY;
    for (Expected document : block.documents()) {
      List<Copy> hosted =
          copies.getOrDefault(document.id(), List.of()).stream().filter(document::hosts).toList();
      if (hosted.size() != 1 || !document.matches(hosted.get(0))) {
        suspects.add(document.id());
      }
      for (Copy copy : hosted) {
        accounted = accounted.plus(Objects.requireNonNullElse(copy.checksum(), 0));
        count(document);
      }
    }
    if (tally == null && !accounted.equals(found)) {
      block.range().appendTo(overfull);
    }
  }

  private void count(Expected document) {
    if (tally != null) {
      tally.add(document.slot());
    }
  }

  private static List<String> ids(Stream<Expected> documents) {
    return documents.map(Expected::id).toList();
  }
}
