package io.searchsync.control;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An alias and its generations, oldest first.
 *
 * @param toRebuild the definition of a generation that was deleted in the cluster, until another is
 *     begun
 * @param topicIds the lanes' topics as last seen
 * @param topicName what stands for the index in those topics' names, if not its own name
 */
public record SearchIndex(
    String name,
    boolean paused,
    @Nullable String toRebuild,
    @Nullable String topicIds,
    @Nullable String topicName,
    List<Generation> generations) {

  /** The newest generation in that state. */
  public Optional<Generation> in(Generation.State state) {
    return generations.stream()
        .filter(generation -> generation.state() == state)
        .reduce((older, newer) -> newer);
  }

  /** The generation that answers searches, or else the one that is about to. */
  public Optional<Generation> main() {
    return in(Generation.State.SERVING)
        .or(() -> in(Generation.State.BUILDING))
        .or(() -> in(Generation.State.READY));
  }

  public Optional<Generation> newest() {
    return generations.stream().reduce((older, newer) -> newer);
  }

  public List<Generation> current() {
    return generations.stream().filter(Generation::current).toList();
  }
}
