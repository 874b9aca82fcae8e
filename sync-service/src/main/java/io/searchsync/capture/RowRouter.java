package io.searchsync.capture;

import io.searchsync.base.Meters;
import io.searchsync.binlog.CellSpelling;
import io.searchsync.binlog.LoggedTable;
import io.searchsync.binlog.RowImage;
import io.searchsync.kafka.Destination;
import io.searchsync.kafka.Lane;
import io.searchsync.kafka.Subject;
import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.TableName;
import io.searchsync.schema.key.Placement;
import io.searchsync.schema.model.Cascade;
import io.searchsync.schema.model.References;
import io.searchsync.schema.model.Watch;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a generation's changed rows into the subjects of events. */
final class RowRouter {
  /** Longer join values do not go into Kafka. */
  private static final int LONGEST_VALUE = 16_000;

  private final Routes routes;
  private final CellSpelling spelling;
  private final Meters.OfIndex meters;
  private final Destination changes;
  private final Destination counters;

  RowRouter(Routes routes, CellSpelling spelling, Meters.OfIndex meters) {
    this.routes = routes;
    this.spelling = spelling;
    this.meters = meters;
    changes = routes.lane(Lane.CHANGES);
    counters = routes.lane(Lane.COUNTERS);
  }

  /** One use of a table, with the positions of its columns. */
  private record Use(Watch watch, BitSet urgent, BitSet link) {
    static Use of(Watch watch) {
      BitSet urgent = (BitSet) watch.used().clone();
      urgent.andNot(watch.counters());
      return new Use(watch, urgent, positions(watch.link()));
    }
  }

  /** One listener for all uses of the table, and one for each cascade that starts at it. */
  List<LoggedTable.RowListener<Unpublished>> listeners(TableName table) {
    List<Use> uses =
        routes.watches().stream()
            .filter(watch -> watch.table().name().equals(table))
            .map(Use::of)
            .toList();
    return Stream.concat(
            uses.isEmpty() ? Stream.empty() : Stream.of(listener(table, uses)),
            routes.cascades().stream()
                .filter(cascade -> cascade.parent().name().equals(table))
                .map(this::listener))
        .toList();
  }

  private LoggedTable.RowListener<Unpublished> listener(TableName table, List<Use> uses) {
    return (before, after, found) -> {
      boolean followed = false;
      BitSet passedOver = null;
      for (Use use : uses) {
        Destination lane = lane(use, before, after);
        if (lane == null) {
          continue;
        }
        if (!use.watch().conditions().isEmpty()) {
          passedOver =
              passedOver != null
                  ? passedOver
                  : routes.sieve().passedOver(table, before, after, spelling);
          if (passedOver.get(use.watch().number())) {
            continue;
          }
        }
        follow(use, lane, before, after, found);
        followed = true;
      }
      meters.changesSeen().increment();
      if (!followed) {
        meters.changesDropped().increment();
      }
    };
  }

  /** Null if the change touches no column of that use. */
  private @Nullable Destination lane(Use use, @Nullable RowImage before, @Nullable RowImage after) {
    if (before == null || after == null || after.changedAny(use.urgent(), before)) {
      return changes;
    }
    return after.changedAny(use.watch().counters(), before) ? counters : null;
  }

  private void follow(
      Use use,
      Destination lane,
      @Nullable RowImage before,
      @Nullable RowImage after,
      Unpublished found) {
    Watch watch = use.watch();
    if (before != null) {
      List<String> values = values(watch.link(), before, null, found);
      publish(lane, watch, values, watch.number() == 0 ? placement(before, found) : null, found);
    }
    if (after != null && (before == null || after.changedAny(use.link(), before))) {
      publish(lane, watch, values(watch.link(), after, before, found), null, found);
    }
  }

  private LoggedTable.RowListener<Unpublished> listener(Cascade cascade) {
    BitSet referenced = positions(cascade.referenced());
    // A routed document that a cascade has deleted could not be found from its id alone.
    boolean untraceable =
        cascade.reach() == Cascade.Reach.UNKNOWN
            || (cascade.reach() == Cascade.Reach.LINK
                && cascade.number() == 0
                && routes.routing() != null);
    return (before, after, found) -> {
      if (before == null
          || !(after == null
              ? cascade.onDelete()
              : cascade.onUpdate() && after.changedAny(referenced, before))) {
        return;
      }
      if (untraceable) {
        found.debts.put(
            routes.generation(),
            "a change to %s cascades further than can be traced"
                .formatted(cascade.parent().name()));
        return;
      }
      List<String> old = values(cascade.referenced(), before, null, found);
      if (cascade.reach() == Cascade.Reach.REFERENCE) {
        if (old != null) {
          found.add(changes, new Subject.Reference(References.term(cascade.number(), old)));
        }
        return;
      }
      Watch watch = routes.watches().get(cascade.number());
      publish(changes, watch, old, null, found);
      if (after != null) {
        publish(changes, watch, values(cascade.referenced(), after, before, found), null, found);
      }
    };
  }

  private void publish(
      Destination lane,
      Watch watch,
      @Nullable List<String> values,
      @Nullable Placement before,
      Unpublished found) {
    if (values != null) {
      found.add(
          lane,
          watch.direct()
              ? new Subject.Document(routes.identity().idOf(values), before)
              : new Subject.Link(watch.number(), values));
    }
  }

  private @Nullable Placement placement(RowImage before, Unpublished found) {
    Column routing = routes.routing();
    if (routing == null) {
      return null;
    }
    List<String> value = values(List.of(routing), before, null, found);
    return value == null ? Placement.BY_ID : Placement.of(value.get(0));
  }

  /**
   * Null if a value is NULL, which joins nothing, or cannot be had, which owes a reconcile.
   *
   * @param unchanged the image that holds what an update has not assigned
   */
  private @Nullable List<String> values(
      List<Column> columns, RowImage image, @Nullable RowImage unchanged, Unpublished found) {
    var values = new ArrayList<String>(columns.size());
    for (Column column : columns) {
      int position = column.position();
      RowImage holder = image.has(position) || unchanged == null ? image : unchanged;
      if (!holder.has(position)) {
        found.debts.put(
            routes.generation(), "a session logged rows without the column " + column.name());
        return null;
      }
      if (holder.isNull(position)) {
        return null;
      }
      String value = spelling.of(column, holder);
      if (value.length() > LONGEST_VALUE) {
        found.debts.put(
            routes.generation(), "a value of %s is too long to follow".formatted(column.name()));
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
