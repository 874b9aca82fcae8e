package io.searchsync.apply;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.searchsync.control.StreamMeters;
import io.searchsync.control.TaskKind;
import io.searchsync.control.Tasks;
import io.searchsync.job.Pace;
import io.searchsync.kafka.Destination;
import io.searchsync.kafka.Subject;
import io.searchsync.schema.key.RootRow;
import io.searchsync.schema.read.FanOut;
import io.searchsync.write.DocumentWriter;
import io.searchsync.write.Snapshots;
import io.searchsync.write.Stale;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.springframework.stereotype.Component;

/** Turns a batch of events into writes, and hands what is too large for that to the tasks lane. */
@Component
class EventHandler {

  /** A fan-out to more documents than this would hold up other changes. */
  private static final int INLINE_DOCUMENTS = 1000;

  /** So that a small change does not wait in the task of a large one that came with it. */
  private static final int LINKS_TRIED_ALONE = 10;

  private record Row(long generation, int watch, List<String> link) {}

  /** Spares a row that keeps changing the search for its first thousand documents each time. */
  private final Cache<Row, Boolean> knownLarge =
      Caffeine.newBuilder()
          .maximumSize(10_000)
          .expireAfterWrite(Duration.ofSeconds(10))
          .executor(Runnable::run)
          .build();

  private final DocumentWriter writer;
  private final FanOutQueue queue;
  private final FanOutTask fanOuts;
  private final Snapshots snapshots;
  private final Tasks tasks;
  private final Pace pace;
  private final StreamMeters meters;

  EventHandler(
      DocumentWriter writer,
      FanOutQueue queue,
      FanOutTask fanOuts,
      Snapshots snapshots,
      Tasks tasks,
      Pace pace,
      StreamMeters meters) {
    this.writer = writer;
    this.queue = queue;
    this.fanOuts = fanOuts;
    this.snapshots = snapshots;
    this.tasks = tasks;
    this.pace = pace;
    this.meters = meters;
  }

  void handle(Destination destination, LaneQueue.Batch batch) {
    long generation = destination.generation();
    List<LaneQueue.Entry> entries = batch.entries;
    var stale = new ArrayList<Stale>(entries.size());
    var links = new TreeMap<Integer, List<List<String>>>();
    var terms = new ArrayList<String>();
    long tick = 0;
    int skipped = 0;
    for (LaneQueue.Entry entry : entries) {
      tick = Math.max(tick, entry.tick);
      if (entry.subject instanceof Subject.Document document) {
        var one = new Stale(document.id(), document.before());
        if (writer.covered(generation, one, entry.tick)) {
          skipped++;
        } else {
          stale.add(one);
        }
      } else if (entry.subject instanceof Subject.Link link) {
        links.computeIfAbsent(link.watch(), watch -> new ArrayList<>()).add(link.values());
      } else {
        terms.add(((Subject.Reference) entry.subject).term());
      }
    }
    pace.noteLiveWork();
    writer.write(generation, stale, tick, batch::noteProgress);
    for (var ofWatch : links.entrySet()) {
      List<List<String>> values = ofWatch.getValue();
      for (int from = 0; from < values.size(); from += FanOut.LINKS_PER_QUERY) {
        fanOut(
            generation,
            ofWatch.getKey(),
            values.subList(from, Math.min(values.size(), from + FanOut.LINKS_PER_QUERY)),
            tick,
            batch);
      }
    }
    if (!terms.isEmpty()) {
      tasks.addForChanges(
          generation,
          TaskKind.CASCADE,
          new CascadeTask.Spec(terms, null),
          batch.committedMillis(),
          null);
    }
    meters.of(destination.generation()).eventsMerged().increment(skipped);
  }

  /** The large ones share a task, so that a document that draws on several is written once. */
  private void fanOut(
      long generation, int watch, List<List<String>> links, long tick, LaneQueue.Batch batch) {
    if (wroteInline(generation, watch, links, tick, batch)) {
      return;
    }
    var large = new ArrayList<>(links);
    if (links.size() > 1 && links.size() <= LINKS_TRIED_ALONE) {
      large.removeIf(link -> wroteInline(generation, watch, List.of(link), tick, batch));
    }
    if (!large.isEmpty()) {
      queue.add(generation, new FanOutTask.Spec(watch, large, tick, null), batch.committedMillis());
    }
  }

  private boolean wroteInline(
      long generation, int watch, List<List<String>> links, long tick, LaneQueue.Batch batch) {
    if (links.stream()
        .anyMatch(link -> knownLarge.getIfPresent(new Row(generation, watch, link)) != null)) {
      return false;
    }
    List<RootRow> rows =
        snapshots
            .read(
                generation,
                tick,
                (connection, model) ->
                    model.fanOut().some(connection, watch, links, INLINE_DOCUMENTS + 1))
            .value();
    batch.noteProgress();
    boolean few = rows.size() <= INLINE_DOCUMENTS;
    if (few) {
      fanOuts.write(generation, rows, tick, tick, batch::noteProgress);
    } else if (links.size() == 1) {
      knownLarge.put(new Row(generation, watch, links.get(0)), true);
    }
    return few;
  }
}
