package io.searchsync.write;

import io.searchsync.base.Failures;
import io.searchsync.control.Generation;
import io.searchsync.control.Indices;
import io.searchsync.control.Instances;
import io.searchsync.control.SearchIndex;
import io.searchsync.source.Timeline;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Lets no write begin on a paused index, and knows the writes that are under way. */
@Component
public class WriteGate {
  /**
   * What one instance is writing.
   *
   * @param seenTick it knows every pause from before this tick, and any write that is not listed
   *     begins after it
   * @param indices those with a write under way
   * @param begunAfter by generation, a tick that each of those writes began after. Null from an
   *     instance of an earlier release.
   */
  public record Writing(long seenTick, Set<String> indices, @Nullable Map<Long, Long> begunAfter) {
    boolean hasNoneFromBefore(long tick, long generation) {
      return seenTick >= tick
          && (begunAfter == null || begunAfter.getOrDefault(generation, tick) >= tick);
    }
  }

  /** A write that is under way. */
  final class Passage implements AutoCloseable {
    private final Generation generation;
    private final long begunAfter = timeline.highestSeen();

    private Passage(Generation generation) {
      this.generation = generation;
    }

    @Override
    public void close() {
      underWay.remove(this);
    }
  }

  private record Others(long listedAfterTick, List<Writing> writing) {}

  private final Indices indices;
  private final Instances instances;
  private final Timeline timeline;
  private final Set<Passage> underWay = ConcurrentHashMap.newKeySet();
  private volatile Others others = new Others(0, List.of());

  WriteGate(Indices indices, Instances instances, Timeline timeline) {
    this.indices = indices;
    this.instances = instances;
    this.timeline = timeline;
  }

  /** An index that was paused as of the last refresh, and is not among these, gets no write. */
  public Set<String> beingWritten() {
    return underWay.stream().map(write -> write.generation.index()).collect(Collectors.toSet());
  }

  public Writing writing(long seenTick) {
    return new Writing(
        seenTick,
        beingWritten(),
        underWay.stream()
            .collect(
                Collectors.toMap(
                    write -> write.generation.id(), write -> write.begunAfter, Math::min)));
  }

  /** What the other instances said, as it was read after that tick. */
  public void noteOthers(long tick, List<Writing> writing) {
    others = new Others(tick, writing);
  }

  /**
   * Whether no write from a snapshot older than the tick can yet replace one from a newer. Where a
   * snapshot reads its own version, the older always loses. Elsewhere it must have ended.
   */
  public boolean isSettledBefore(long tick, long generation) {
    if (timeline.isEchoed()) {
      return true;
    }
    int running = instances.count();
    Others known = others;
    return writing(tick).hasNoneFromBefore(tick, generation)
        && (running <= 1
            || (known.listedAfterTick() >= tick
                && known.writing().size() >= running - 1
                && known.writing().stream()
                    .allMatch(other -> other.hasNoneFromBefore(tick, generation))));
  }

  Passage enter(Generation generation) {
    var passage = new Passage(generation);
    underWay.add(passage); // Before the look, so that no write escapes both.
    if (indices.find(generation.index()).filter(SearchIndex::paused).isPresent()) {
      passage.close();
      throw new Failures.Postponed("Index %s is paused.".formatted(generation.index()));
    }
    return passage;
  }
}
