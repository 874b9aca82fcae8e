package io.searchsync.control;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A set of MySQL's global transaction ids. Immutable. Its text is as MySQL writes and reads it. */
public final class Gtids {
  public static final Gtids NONE = new Gtids(Map.of());

  /** Both ends belong to it. */
  private record Run(long first, long last) {}

  private static final Pattern RUN = Pattern.compile("(\\d{1,18})(?:-(\\d{1,18}))?");
  private static final Pattern TAG = Pattern.compile("[a-z_]\\w{0,31}");

  /** By a server's UUID with its tag, if any. In order, and no two runs touch. */
  private final Map<String, List<Run>> runs;

  private Gtids(Map<String, List<Run>> runs) {
    this.runs = runs;
  }

  /**
   * @param tag null or empty for none
   */
  public static Gtids of(UUID server, @Nullable String tag, long number) {
    String origin = tag == null || tag.isEmpty() ? server.toString() : server + ":" + tag;
    return new Gtids(Map.of(origin, List.of(new Run(number, number))));
  }

  /**
   * @throws IllegalArgumentException if the text is no such set
   */
  public static Gtids parse(String text) {
    var found = new HashMap<String, List<Run>>();
    for (String ofServer : text.toLowerCase(Locale.ROOT).split(",", -1)) {
      if (ofServer.isBlank()) {
        continue;
      }
      String[] parts = ofServer.strip().split(":", -1);
      String server = UUID.fromString(parts[0]).toString();
      String origin = server;
      for (int i = 1; i < parts.length; i++) {
        Matcher run = RUN.matcher(parts[i]);
        if (run.matches()) {
          found
              .computeIfAbsent(origin, unused -> new ArrayList<>())
              .add(
                  new Run(
                      Long.parseLong(run.group(1)),
                      Long.parseLong(Objects.requireNonNullElse(run.group(2), run.group(1)))));
        } else if (TAG.matcher(parts[i]).matches()) {
          origin = server + ":" + parts[i];
        } else {
          throw new IllegalArgumentException("neither a tag nor a range of numbers");
        }
      }
    }
    found.replaceAll((origin, own) -> merged(own, List.of()));
    return new Gtids(found);
  }

  public Gtids and(Gtids other) {
    var both = new HashMap<>(runs);
    other.runs.forEach((origin, more) -> both.merge(origin, more, Gtids::merged));
    return new Gtids(both);
  }

  private static List<Run> merged(List<Run> some, List<Run> more) {
    var all = new ArrayList<>(some);
    all.addAll(more);
    all.sort(Comparator.comparingLong(Run::first));
    var merged = new ArrayList<Run>();
    for (Run run : all) {
      int end = merged.size() - 1;
      if (end >= 0 && run.first() <= merged.get(end).last() + 1) {
        merged.set(
            end, new Run(merged.get(end).first(), Math.max(merged.get(end).last(), run.last())));
      } else {
        merged.add(run);
      }
    }
    return merged;
  }

  public boolean contains(Gtids other) {
    for (Map.Entry<String, List<Run>> theirs : other.runs.entrySet()) {
      List<Run> own = runs.getOrDefault(theirs.getKey(), List.of());
      int at = 0;
      for (Run run : theirs.getValue()) {
        while (at < own.size() && own.get(at).last() < run.last()) {
          at++;
        }
        if (at == own.size() || own.get(at).first() > run.first()) {
          return false;
        }
      }
    }
    return true;
  }

  /** Leaves out the transactions that began on the server with this UUID. */
  public Gtids without(String server) {
    return only(origin -> !origin.startsWith(server));
  }

  /** Leaves out the transactions of servers that the other set has none of. */
  public Gtids ofServersIn(Gtids other) {
    return only(other.runs::containsKey);
  }

  private Gtids only(Predicate<String> origins) {
    var kept = new HashMap<>(runs);
    kept.keySet().removeIf(origins.negate());
    return new Gtids(kept);
  }

  public boolean isEmpty() {
    return runs.isEmpty();
  }

  @Override
  public String toString() {
    var text = new StringJoiner(",");
    new TreeMap<>(runs)
        .forEach(
            (origin, own) ->
                text.add(
                    origin
                        + own.stream()
                            .map(run -> ":" + run.first() + "-" + run.last())
                            .collect(Collectors.joining())));
    return text.toString();
  }
}
