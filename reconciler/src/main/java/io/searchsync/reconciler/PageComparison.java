package io.searchsync.reconciler;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares one page of the source's documents, just read, with the index. Reading both sides close
 * together keeps live changes from raising many suspects.
 *
 * <p>The page is cut into blocks of neighbouring slots. One request gives every block's count and
 * sum of checksums, and only the documents of blocks that differ are looked up.
 */
public final class PageComparison {
  /**
   * @param checked how many of the page's documents were compared
   * @param rest for ordered slots, the part of the range that is still to compare
   * @param met for hashed slots, the slot of each copy that the page's ids led to; see {@link
   *     SlotTally}
   */
  public record Result(
      Candidates candidates, int checked, @Nullable SlotRange rest, List<Long> met) {}

  private record Block(SlotRange range, List<Expected> documents) {
    boolean equalTo(Digest found) {
      return documents.stream().allMatch(document -> document.refusal() == null)
          && found.equals(
              new Digest(documents.size(), documents.stream().mapToLong(Expected::checksum).sum()));
    }
  }

  private final IndexSide index;
  private final int blockSize;

  public PageComparison(IndexSide index, int blockSize) {
    this.index = index;
    this.blockSize = blockSize;
  }

  /**
   * Whether a page that is not the last of its range is long enough for {@link #ordered} to get
   * anywhere.
   */
  public static boolean spansSlots(List<Expected> page) {
    return page.stream().anyMatch(document -> document.slot() != page.get(0).slot());
  }

  /**
   * For slots that rise with the key. The blocks cover the range with no gap, so a stray makes its
   * block differ.
   *
   * @param page the first documents whose slots are in the range
   * @param last whether the range has no others
   */
  public Result ordered(SlotRange range, List<Expected> page, boolean last) {
    // Neighbouring 19-digit keys share a slot, so the page may hold only a part of its highest one.
    long end =
        last ? range.to() : page.stream().mapToLong(Expected::slot).max().orElse(range.from());
    List<Expected> whole = page.stream().filter(document -> document.slot() < end).toList();
    Candidates candidates = compare(cut(new SlotRange(range.from(), end), whole), null, slot -> {});
    return new Result(
        candidates, whole.size(), last ? null : new SlotRange(end, range.to()), List.of());
  }

  /**
   * For slots that are hashes. A page's keys are scattered over all slots, so the index is asked
   * about its ids alone. That cannot show strays; a tally of the copies met does, later.
   */
  public Result hashed(List<Expected> page) {
    var met = new ArrayList<Long>();
    Candidates candidates = compare(cut(SlotRange.ALL, page), ids(page.stream()), met::add);
    return new Result(
        new Candidates(candidates.suspects(), List.of(), false), page.size(), null, met);
  }

  private static List<String> ids(Stream<Expected> documents) {
    return documents.map(Expected::id).toList();
  }

  private List<Block> cut(SlotRange range, List<Expected> page) {
    List<Expected> sorted = page.stream().sorted(Comparator.comparingLong(Expected::slot)).toList();
    var blocks = new ArrayList<Block>();
    long from = range.from();
    int start = 0;
    for (int i = 1; i < sorted.size(); i++) {
      long slot = sorted.get(i).slot();
      if (i - start >= blockSize && slot != sorted.get(i - 1).slot()) {
        blocks.add(new Block(new SlotRange(from, slot), sorted.subList(start, i)));
        from = slot;
        start = i;
      }
    }
    blocks.add(new Block(new SlotRange(from, range.to()), sorted.subList(start, sorted.size())));
    return blocks;
  }

  private Candidates compare(
      List<Block> blocks, @Nullable List<String> onlyIds, java.util.function.LongConsumer met) {
    List<Digest> found = index.checksums(blocks.stream().map(Block::range).toList(), onlyIds);
    var differing = new ArrayList<Integer>();
    for (int i = 0; i < blocks.size(); i++) {
      if (blocks.get(i).equalTo(found.get(i))) {
        blocks.get(i).documents().forEach(document -> met.accept(document.slot()));
      } else {
        differing.add(i);
      }
    }
    Map<String, List<Copy>> copies =
        index.copies(ids(differing.stream().flatMap(i -> blocks.get(i).documents().stream())));

    var suspects = new ArrayList<String>();
    var overfull = new ArrayList<SlotRange>();
    for (int i : differing) {
      Digest accounted = Digest.EMPTY;
      for (Expected document : blocks.get(i).documents()) {
        List<Copy> hosted =
            copies.getOrDefault(document.id(), List.of()).stream().filter(document::hosts).toList();
        if (hosted.size() != 1 || !document.matches(hosted.get(0))) {
          suspects.add(document.id());
        }
        for (Copy copy : hosted) {
          accounted = accounted.plus(Objects.requireNonNullElse(copy.checksum(), 0));
          met.accept(document.slot());
        }
      }
      if (!accounted.equals(found.get(i))) {
        blocks.get(i).range().appendTo(overfull);
      }
    }
    return new Candidates(suspects, overfull, false);
  }
}
