package io.searchsync.capture;

import io.searchsync.lanes.Lane;
import io.searchsync.lanes.LaneProducer;
import io.searchsync.lanes.Subject;
import io.searchsync.runtime.Meters;
import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.TableName;
import io.searchsync.schema.document.Cascade;
import io.searchsync.schema.document.DocumentIds;
import io.searchsync.schema.document.References;
import io.searchsync.schema.document.Watch;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a generation's changed rows into the subjects of events. */
final class RowRouter {
  /** Longer join values do not go into Kafka. */
  private static final int LONGEST_VALUE = 16_000;

  private final Watched watched;
  private final KeyTexts keyTexts;
  private final Meters.OfIndex meters;
  private final LaneProducer.Destination changes;
  private final LaneProducer.Destination counters;

  RowRouter(Watched watched, KeyTexts keyTexts, Meters.OfIndex meters) {
    this.watched = watched;
    this.keyTexts = keyTexts;
    this.meters = meters;
    changes = watched.lane(Lane.CHANGES);
    counters = watched.lane(Lane.COUNTERS);
  }

  /** Follows rows for one use of their table. */
  private interface UseListener {
    /** False if the change touches no column of that use. */
    boolean follow(@Nullable RowImage before, @Nullable RowImage after, Findings findings);
  }

  /** One listener for all uses of the table, and one for each cascade that starts at it. */
  List<LoggedTable.RowListener> listeners(TableName table) {
    List<UseListener> uses =
        watched.model().watches().stream()
            .filter(watch -> watch.table().name().equals(table))
            .map(this::listener)
            .toList();
    return Stream.concat(
            uses.isEmpty() ? Stream.empty() : Stream.of(countingOnce(uses)),
            watched.model().cascades().stream()
                .filter(cascade -> cascade.parent().name().equals(table))
                .map(this::listener))
        .toList();
  }

  private LoggedTable.RowListener countingOnce(List<UseListener> uses) {
    return (before, after, findings) -> {
      boolean followed = false;
      for (UseListener use : uses) {
        followed |= use.follow(before, after, findings);
      }
      meters.changesSeen().increment();
      if (!followed) {
        meters.changesDropped().increment();
      }
    };
  }

  private UseListener listener(Watch watch) {
    BitSet counted = watch.counters();
    BitSet urgent = (BitSet) watch.used().clone();
    urgent.andNot(counted);
    BitSet link = positions(watch.link());
    return (before, after, findings) -> {
      LaneProducer.Destination lane = changes;
      if (before != null && after != null && !after.changedAny(urgent, before)) {
        if (!after.changedAny(counted, before)) {
          return false;
        }
        lane = counters;
      }
      if (before != null) {
        List<String> values = values(watch.link(), before, null, findings);
        publish(
            lane,
            watch,
            values,
            watch.number() == 0 ? oldRouting(before, findings) : null,
            findings);
      }
      if (after != null && (before == null || after.changedAny(link, before))) {
        publish(lane, watch, values(watch.link(), after, before, findings), null, findings);
      }
      return true;
    };
  }

  private LoggedTable.RowListener listener(Cascade cascade) {
    BitSet referenced = positions(cascade.referenced());
    // A routed document that a cascade has deleted could not be found from its id alone.
    boolean untraceable =
        cascade.reach() == Cascade.Reach.UNKNOWN
            || (cascade.reach() == Cascade.Reach.LINK
                && cascade.number() == 0
                && watched.model().routing() != null);
    return (before, after, findings) -> {
      if (before == null
          || !(after == null
              ? cascade.onDelete()
              : cascade.onUpdate() && after.changedAny(referenced, before))) {
        return;
      }
      if (untraceable) {
        findings.debts.put(
            watched.id(),
            "a change to %s cascades further than can be traced"
                .formatted(cascade.parent().name()));
        return;
      }
      List<String> old = values(cascade.referenced(), before, null, findings);
      if (cascade.reach() == Cascade.Reach.REFERENCE) {
        if (old != null) {
          findings.add(changes, new Subject.Reference(References.term(cascade.number(), old)));
        }
        return;
      }
      Watch watch = watched.model().watches().get(cascade.number());
      publish(changes, watch, old, null, findings);
      if (after != null) {
        publish(
            changes, watch, values(cascade.referenced(), after, before, findings), null, findings);
      }
    };
  }

  private static void publish(
      LaneProducer.Destination lane,
      Watch watch,
      @Nullable List<String> values,
      @Nullable String oldRouting,
      Findings findings) {
    if (values != null) {
      findings.add(
          lane,
          watch.direct()
              ? new Subject.Document(DocumentIds.of(values), oldRouting)
              : new Subject.Link(watch.number(), values));
    }
  }

  private @Nullable String oldRouting(RowImage before, Findings findings) {
    Column routing = watched.model().routing();
    if (routing == null) {
      return null;
    }
    List<String> value = values(List.of(routing), before, null, findings);
    return value == null ? "" : value.get(0);
  }

  /**
   * Null if a value is NULL, which joins nothing, or cannot be had, which owes a reconcile.
   *
   * @param unchanged the image that holds what an update has not assigned
   */
  private @Nullable List<String> values(
      List<Column> columns, RowImage image, @Nullable RowImage unchanged, Findings findings) {
    var values = new ArrayList<String>(columns.size());
    for (Column column : columns) {
      int position = column.position();
      RowImage holder = image.has(position) || unchanged == null ? image : unchanged;
      if (!holder.has(position)) {
        findings.debts.put(
            watched.id(), "a session logged rows without the column " + column.name());
        return null;
      }
      if (holder.isNull(position)) {
        return null;
      }
      String value = keyTexts.of(column, holder);
      if (value.length() > LONGEST_VALUE) {
        findings.debts.put(
            watched.id(), "a value of %s is too long to follow".formatted(column.name()));
        return null;
      }
      values.add(value);
    }
    return values;
  }

  private static BitSet positions(List<Column> columns) {
    var positions = new BitSet();
    columns.forEach(column -> positions.set(column.position()));
    return positions;
  }
}
