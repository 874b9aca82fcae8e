package io.searchsync.schema.model;

import com.dynatrace.hash4j.hashing.Hashing;
import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.ColumnKind;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;

/**
 * A short hash of everything about the tables, the time zone and this release that can change a
 * document.
 */
public final class Fingerprint {
  private Fingerprint() {}

  /** Without revisions it is what the first release stored. */
  public static String of(
      List<TableUse> uses, List<Cascade> cascades, ZoneId zone, List<String> revisions) {
    return ofTables(uses, cascades, zone) + revisionsPart(revisions);
  }

  /** Whether documents that were written under that fingerprint have these revisions. */
  public static boolean covers(String fingerprint, List<String> revisions) {
    return fingerprint.endsWith(revisionsPart(revisions));
  }

  private static String revisionsPart(List<String> revisions) {
    return revisions.isEmpty() ? "" : "-" + hash(revisions);
  }

  private static String ofTables(List<TableUse> uses, List<Cascade> cascades, ZoneId zone) {
    List<Object> facts = new ArrayList<>();
    for (TableUse use : uses) {
      Watch watch = use.watch();
      List<Column> used =
          watch.used().stream()
              .mapToObj(watch.table().columns()::get)
              .sorted(Comparator.comparing(Fingerprint::name))
              .toList();
      // An unused key, such as that of rows which are only counted, shapes no document.
      List<Column> key = watch.table().primaryKey().stream().filter(used::contains).toList();
      facts.add(
          List.of(
              watch.table().name().toString(),
              describe(key),
              describe(watch.link()),
              describe(watch.parentColumns()),
              describe(used)));
      if (!use.unusualKey().isEmpty()) {
        facts.add(describe(use.unusualKey()));
      }
      if (used.stream().anyMatch(column -> column.kind() == ColumnKind.DATETIME)) {
        facts.add(zone.normalized().getId());
      }
    }
    for (Cascade cascade : cascades) {
      facts.add(
          List.of(
              cascade.parent().name().toString(),
              describe(cascade.referenced()),
              cascade.onDelete(),
              cascade.onUpdate(),
              cascade.reach().name(),
              cascade.number()));
    }
    return hash(facts);
  }

  private static String hash(List<?> facts) {
    return HexFormat.of().toHexDigits(Hashing.komihash5_0().hashCharsToLong(facts.toString()));
  }

  private static List<String> describe(List<Column> columns) {
    return columns.stream()
        .map(
            column ->
                String.join(
                    " ",
                    name(column),
                    column.columnType(),
                    column.labels().toString(),
                    String.valueOf(column.collation()),
                    column.generation(),
                    Long.toString(column.srid())))
        .toList();
  }

  private static String name(Column column) {
    return column.name().toLowerCase(Locale.ROOT);
  }
}
