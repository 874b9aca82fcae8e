package io.searchsync.schema.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.ColumnKind;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What a date mapping takes. The index reads a value by the first of its formats that can. */
public final class DateFit {
  private static final String DEFAULT = "strict_date_optional_time||epoch_millis";
  private static final OffsetDateTime SAMPLE =
      OffsetDateTime.parse("2031-11-12T13:14:15.123456+08:00");
  private static final int DAYS = 3;
  private static final int MILLISECOND_DECIMALS = 3;

  private final String listed;
  private final boolean nanos;

  /** The formats before any flawed one, which would get a value before the later ones do. */
  private final List<DateFormat> formats = new ArrayList<>();

  private boolean complete = true;

  /**
   * @throws Misfit if the mapping would misread every value
   */
  public DateFit(JsonNode mapping) throws Misfit {
    listed = mapping.path("format").asString(DEFAULT);
    nanos = mapping.path("type").asString("").equals("date_nanos");
    Locale locale = Locale.forLanguageTag(mapping.path("locale").asString("en").replace('_', '-'));
    for (String name : listed.split("\\|\\|", -1)) {
      DateFormat format = DateFormat.of(name, locale);
      String flaw = format instanceof DateFormat.Letters letters ? letters.flaw() : null;
      if (flaw != null && formats.isEmpty()) {
        throw new Misfit("has the format %s, which %s.".formatted(name, flaw));
      }
      if (flaw != null) {
        break;
      }
      if (format == null) {
        complete = false;
      } else {
        formats.add(format);
      }
    }
  }

  /** For text, which goes as it is. */
  public static void requireSound(JsonNode mapping) throws Misfit {
    var unused = new DateFit(mapping);
  }

  /** Whether the mapping reads the ISO 8601 that such a value has by default. */
  public boolean readsIso(Column type, ZoneId zone) {
    if (type.kind() == ColumnKind.DATE) {
      return reader("2031-11-13").isPresent();
    }
    String time = "2031-11-13T13:14:15" + fraction(type);
    return reader(time + "Z").isPresent()
        && (type.kind() == ColumnKind.TIMESTAMP
            || isUtc(zone)
            || reader(time + "+08:00").isPresent());
  }

  /**
   * Writes a DATE, DATETIME or TIMESTAMP in the format that keeps most of it.
   *
   * @param zone what DATETIME means
   * @param shown whose clock a format without an offset shows, if the field says so
   */
  public CellWriter writer(Column type, ZoneId zone, @Nullable ZoneId shown) throws Misfit {
    boolean day = type.kind() == ColumnKind.DATE;
    int decimals = nanos ? type.scale() : Math.min(type.scale(), MILLISECOND_DECIMALS);
    int needed = day ? DAYS : DateFormat.Letters.SECONDS + decimals;
    boolean onUtc = day || isUtc(Objects.requireNonNullElse(shown, zone));
    DateFormat format =
        formats.stream()
            .filter(one -> reader(text(one, SAMPLE, decimals)).equals(Optional.of(one)))
            .max(
                Comparator.comparingInt((DateFormat one) -> rank(one, needed, onUtc))
                    .thenComparing(one -> one instanceof DateFormat.Iso)
                    .thenComparingInt(one -> -formats.indexOf(one)))
            .orElseThrow(
                () ->
                    new Misfit(
                        "has the format %s, which searchsync cannot write. Add ||strict_date_optional_time to it."
                            .formatted(listed)));
    if (!onUtc && shown == null && !keepsOffset(format)) {
      throw new Misfit(
          ("has the format %s, which shows no offset, so the index takes its times as UTC, and mysql.time-zone is %s."
                  + " Add `time-zone: %2$s` to the field to keep MySQL's clock: searches must then give times as MySQL shows them, and `now` is off by the zone's offset."
                  + " Or add `time-zone: UTC` to keep the instant: searches then give UTC, or their own time_zone.")
              .formatted(listed, zone.getId()));
    }
    // The index takes a day alone as its midnight in UTC, and so does every other format.
    ZoneId meant = type.kind() == ColumnKind.DATETIME ? zone : ZoneOffset.UTC;
    ZoneId clock =
        day || keepsOffset(format) ? null : Objects.requireNonNullElse(shown, ZoneOffset.UTC);
    return (cell, json) -> {
      if (!Timestamps.isPossible(cell)) {
        json.put(JsonBuffer.NULL);
        return;
      }
      OffsetDateTime time = Timestamps.read(cell, meant);
      if (clock != null) {
        time =
            clock.equals(meant) && !Timestamps.isMarkedUtc(cell)
                ? Timestamps.wallClock(cell).atOffset(time.getOffset())
                : time.atZoneSameInstant(clock).toOffsetDateTime();
      }
      String text = text(format, time, decimals);
      // A fraction goes as text, since the index passes numbers through a double.
      if (format instanceof DateFormat.Epoch && text.indexOf('.') < 0) {
        json.put(text.getBytes(UTF_8));
      } else {
        json.string(text.getBytes(UTF_8));
      }
    };
  }

  /** A TIME goes as MySQL prints it. */
  public void requireTime(Column type) throws Misfit {
    // The named formats take a fraction of any length.
    if (reader("13:14:15" + fraction(type)).isEmpty()
        && !(type.scale() > 0 && listed.contains("hour_minute_second_fraction"))) {
      throw new Misfit(
          "is a time without a day, which its date mapping cannot read. Map it as keyword, or add `format: \"HH:mm:ss%s\"`."
              .formatted(fraction(type).replaceAll("\\d", "S")));
    }
  }

  public void requireYear() throws Misfit {
    if (reader("2031").filter(format -> !(format instanceof DateFormat.Epoch)).isEmpty()) {
      throw new Misfit(
          "is a year, which the format %s would misread. Remove `format`.".formatted(listed));
    }
  }

  /**
   * A number is read as its digits, by an epoch format or by a pattern such as yyyyMMdd.
   *
   * @param seconds whether it is too small for milliseconds since 1970, or is known to be seconds
   */
  public void requireNumber(boolean seconds) throws Misfit {
    DateFormat first =
        formats.stream()
            .filter(format -> text(format, SAMPLE, 0).matches("\\d+"))
            .findFirst()
            .orElse(null);
    boolean millisByDefault =
        first instanceof DateFormat.Epoch epoch && epoch.digits() > 0 && listed.contains("||");
    if ((first == null && complete) || (seconds && millisByDefault)) {
      throw new Misfit(
          "is a number, which the format %s would %s. Say what it counts, with `format: epoch_second`, epoch_millis, or a pattern such as yyyyMMdd."
              .formatted(listed, first == null ? "refuse" : "read as a time in January 1970"));
    }
  }

  private Optional<DateFormat> reader(String text) {
    return formats.stream().filter(format -> format.reads(text)).findFirst();
  }

  /** An instant to the second counts for more than the decimals of an unknown clock. */
  private static int rank(DateFormat format, int needed, boolean onUtc) {
    int precision =
        format instanceof DateFormat.Letters letters
            ? Math.min(letters.precision(), needed)
            : needed;
    boolean instant = onUtc || keepsOffset(format);
    return precision
        + (instant && precision >= Math.min(needed, DateFormat.Letters.SECONDS) ? needed : 0);
  }

  private static boolean keepsOffset(DateFormat format) {
    return !(format instanceof DateFormat.Letters letters) || letters.hasOffset();
  }

  private static String text(DateFormat format, OffsetDateTime time, int decimals) {
    if (format instanceof DateFormat.Letters letters) {
      return letters.write(time);
    }
    return format instanceof DateFormat.Epoch epoch
        ? epoch.write(time, decimals)
        : DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time);
  }

  private static String fraction(Column type) {
    return type.scale() == 0 ? "" : "." + "1".repeat(type.scale());
  }

  private static boolean isUtc(ZoneId zone) {
    return zone.normalized().equals(ZoneOffset.UTC);
  }
}
