package io.searchsync.repair;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonInclude;
import io.searchsync.base.Json;
import io.searchsync.reconciler.Drift;
import io.searchsync.reconciler.DriftMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** What a pass has found. docs/guarantees.md describes its JSON. */
@JsonAutoDetect(fieldVisibility = JsonAutoDetect.Visibility.ANY)
@JsonInclude(JsonInclude.Include.NON_NULL)
public final class Report {
  private static final int SAMPLES_PER_KIND = 10;

  /** Names fields and not their values, which would copy the user's data into reports. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  record Sample(String id, String kind, List<String> fields, @Nullable String note) {}

  /** The axis that {@code ranges} lie on. Unless they are hashed, slots are ids. */
  public record Slots(boolean hashed, long first, long last) {}

  long checked;
  long missing;
  long stale;
  long orphaned;
  long unchecked;
  long repaired;

  /** Known dead letters, which are in no other count, and drift whose repair was refused. */
  long deadLettered;

  List<Sample> samples = new ArrayList<>();
  @Nullable Slots slots;
  List<DriftMap.Stretch> ranges = List.of();

  /** Drift that is still there. */
  public long unrepaired() {
    return found() - repaired;
  }

  public long found() {
    return missing + stale + orphaned + unchecked;
  }

  boolean mostlyRefused() {
    return 2 * deadLettered > checked;
  }

  public ObjectNode toJson() {
    return Json.of(this).put("clean", found() == 0);
  }

  /** Small enough to be stored with every page's progress. */
  ObjectNode counts() {
    return Json.of(this).without(List.of("samples", "slots", "ranges"));
  }

  void add(List<Drift> drift, Function<Drift, Sample> sampler) {
    for (Drift one : drift) {
      long ofItsKind =
          switch (one.kind()) {
            case MISSING -> ++missing;
            case STALE -> ++stale;
            case ORPHANED -> ++orphaned;
            case UNCHECKED -> ++unchecked;
          };
      if (ofItsKind <= SAMPLES_PER_KIND) {
        samples.add(sampler.apply(one));
      }
    }
    ranges =
        new DriftMap(ranges)
            .plus(drift.stream().map(Drift::slot).filter(Objects::nonNull).toList())
            .stretches();
    if (!ranges.isEmpty()) {
      long first = ranges.get(0).first();
      long last = ranges.get(ranges.size() - 1).last();
      slots =
          slots == null
              ? new Slots(false, first, last)
              : new Slots(
                  slots.hashed(), Math.min(first, slots.first()), Math.max(last, slots.last()));
    }
  }

  static String name(Drift.Kind kind) {
    return kind.name().toLowerCase(Locale.ROOT);
  }
}
