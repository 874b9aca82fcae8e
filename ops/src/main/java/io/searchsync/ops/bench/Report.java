package io.searchsync.ops.bench;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Collects figures, shows each as it comes, and ends with their medians and ranges in Markdown. */
final class Report {
  record Figure(String workload, String contender, String measure) {
    Figure(Workload workload, String contender, String measure) {
      this(workload.toString(), contender, measure);
    }
  }

  private final Map<Figure, List<Double>> figures = new LinkedHashMap<>();
  private final List<String> failures = new ArrayList<>();
  private final double start = Stopwatch.now();

  void add(Workload workload, String contender, String measure, double value) {
    add(workload.toString(), contender, measure, value);
  }

  void add(String workload, String contender, String measure, double value) {
    figures
        .computeIfAbsent(new Figure(workload, contender, measure), figure -> new ArrayList<>())
        .add(value);
    progress("%s, %s: %s %s".formatted(workload, contender, format(value), measure));
  }

  void fail(String what) {
    failures.add(what.lines().findFirst().orElse(""));
    progress("FAILED " + what);
  }

  boolean failed() {
    return !failures.isEmpty();
  }

  void progress(String line) {
    System.err.printf("[%4.0f s] %s%n", Stopwatch.now() - start, line);
  }

  Optional<Double> median(Figure figure) {
    return Optional.ofNullable(figures.get(figure))
        .map(values -> values.stream().sorted().toList())
        .map(sorted -> (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2);
  }

  void print() {
    System.out.println(
        "\n| Workload | Contender | Measure | Median | Range | Runs |\n|---|---|---|--:|--:|--:|");
    for (String workload : figures.keySet().stream().map(Figure::workload).distinct().toList()) {
      figures.keySet().stream()
          .filter(figure -> figure.workload.equals(workload))
          .forEach(this::printRow);
    }
    System.out.println("\n| Ratio of medians | Measured |\n|---|--:|");
    for (Ratio ratio : Ratio.all()) {
      median(ratio.top())
          .flatMap(top -> median(ratio.bottom()).map(bottom -> top / bottom))
          .ifPresent(
              value -> System.out.println("| " + ratio.label() + " | " + format(value) + " |"));
    }
    System.out.println(failed() ? "\nFAILED:" : "\nAfter every run, the index equalled MySQL.");
    failures.forEach(failure -> System.out.println("- " + failure));
  }

  private void printRow(Figure figure) {
    var range =
        figures.getOrDefault(figure, List.of()).stream()
            .mapToDouble(value -> value)
            .summaryStatistics();
    System.out.printf(
        "| %s | %s | %s | %s | %s to %s | %d |%n",
        figure.workload,
        figure.contender,
        figure.measure,
        format(median(figure).orElseThrow()),
        format(range.getMin()),
        format(range.getMax()),
        range.getCount());
  }

  private static String format(double value) {
    int decimals = value >= 100 || value == Math.rint(value) ? 0 : value >= 10 ? 1 : 2;
    return String.format(Locale.ROOT, "%,." + decimals + "f", value);
  }
}
