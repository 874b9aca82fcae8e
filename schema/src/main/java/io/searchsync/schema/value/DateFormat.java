package io.searchsync.schema.value;

import static java.util.Map.entry;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One of the formats that a date mapping lists. */
sealed interface DateFormat {
  /** Whether the index takes this text as a date in this format. */
  boolean reads(String text);

  /**
   * @return null for a name or a pattern that cannot be written here
   */
  static @Nullable DateFormat of(String name, Locale locale) {
    // Elasticsearch 6 marked the patterns of java.time with an 8.
    String plain = name.replaceFirst("^8", "").replaceFirst("^strict_", "");
    if (Iso.NAMES.contains(plain) || name.equals("strict_date_time")) {
      return new Iso(/* needsTime= */ !Iso.NAMES.contains(plain));
    }
    return switch (plain) {
      case "epoch_millis" -> new Epoch(3);
      case "epoch_second" -> new Epoch(0);
      default -> Letters.of(Letters.NAMED.getOrDefault(plain, plain), locale);
    };
  }

  /** ISO 8601, with a fraction of any length. */
  record Iso(boolean needsTime) implements DateFormat {
    static final Set<String> NAMES =
        Set.of("date_optional_time", "date_optional_time_nanos", "iso8601", "rfc3339_lenient");
    private static final Pattern TEXT = Pattern.compile("\\d{4}(-\\d\\d(-\\d\\d(T.+)?)?)?");

    @Override
    public boolean reads(String text) {
      return TEXT.matcher(text).matches() && (!needsTime || text.contains("T"));
    }
  }

  /**
   * Time since 1970.
   *
   * @param digits the decimals of a second that stand before the point
   */
  record Epoch(int digits) implements DateFormat {
    @Override
    public boolean reads(String text) {
      return text.matches("-?\\d+(\\.\\d+)?");
    }

    /**
     * @param kept the decimals of a second to keep
     */
    String write(OffsetDateTime time, int kept) {
      return BigDecimal.valueOf(time.toEpochSecond())
          .add(BigDecimal.valueOf(time.getNano(), 9))
          .setScale(kept, RoundingMode.FLOOR)
          .movePointRight(digits)
          .stripTrailingZeros()
          .toPlainString();
    }
  }

  /**
   * A pattern of java.time.
   *
   * @param letters the pattern without its quoted text
   * @param utc whether its text ends in a literal Z, or names a zone, where only UTC has one
   *     meaning
   */
  record Letters(DateTimeFormatter formatter, String letters, boolean utc) implements DateFormat {
    /** The precision of a pattern with whole seconds. Each decimal adds one. */
    static final int SECONDS = 6;

    static final Map<String, String> NAMED =
        Map.ofEntries(
            entry("basic_date", "uuuuMMdd"),
            entry("basic_date_time", "uuuuMMdd'T'HHmmss.SSSXX"),
            entry("basic_date_time_no_millis", "uuuuMMdd'T'HHmmssXX"),
            entry("basic_ordinal_date", "uuuuDDD"),
            entry("basic_ordinal_date_time", "uuuuDDD'T'HHmmss.SSSXX"),
            entry("basic_ordinal_date_time_no_millis", "uuuuDDD'T'HHmmssXX"),
            entry("basic_time", "HHmmss.SSSXX"),
            entry("basic_time_no_millis", "HHmmssXX"),
            entry("basic_t_time", "'T'HHmmss.SSSXX"),
            entry("basic_t_time_no_millis", "'T'HHmmssXX"),
            entry("date", "uuuu-MM-dd"),
            entry("date_hour", "uuuu-MM-dd'T'HH"),
            entry("date_hour_minute", "uuuu-MM-dd'T'HH:mm"),
            entry("date_hour_minute_second", "uuuu-MM-dd'T'HH:mm:ss"),
            entry("date_hour_minute_second_fraction", "uuuu-MM-dd'T'HH:mm:ss.SSS"),
            entry("date_hour_minute_second_millis", "uuuu-MM-dd'T'HH:mm:ss.SSS"),
            entry("date_time", "uuuu-MM-dd'T'HH:mm:ss.SSSXXX"),
            entry("date_time_no_millis", "uuuu-MM-dd'T'HH:mm:ssXXX"),
            entry("hour", "HH"),
            entry("hour_minute", "HH:mm"),
            entry("hour_minute_second", "HH:mm:ss"),
            entry("hour_minute_second_fraction", "HH:mm:ss.SSS"),
            entry("hour_minute_second_millis", "HH:mm:ss.SSS"),
            entry("ordinal_date", "uuuu-DDD"),
            entry("ordinal_date_time", "uuuu-DDD'T'HH:mm:ss.SSSXXX"),
            entry("ordinal_date_time_no_millis", "uuuu-DDD'T'HH:mm:ssXXX"),
            entry("time", "HH:mm:ss.SSSXXX"),
            entry("time_no_millis", "HH:mm:ssXXX"),
            entry("t_time", "'T'HH:mm:ss.SSSXXX"),
            entry("t_time_no_millis", "'T'HH:mm:ssXXX"),
            entry("year", "uuuu"),
            entry("year_month", "uuuu-MM"),
            entry("year_month_day", "uuuu-MM-dd"));

    static @Nullable Letters of(String pattern, Locale locale) {
      String letters = pattern.replaceAll("'[^']*'", "'");
      try {
        return new Letters(
            DateTimeFormatter.ofPattern(pattern, locale),
            letters,
            pattern.endsWith("'Z'") || letters.matches(".*[zVv].*"));
      } catch (IllegalArgumentException e) {
        return null;
      }
    }

    @Override
    public boolean reads(String text) {
      try {
        formatter.parse(text);
        return true;
      } catch (DateTimeParseException e) {
        return false;
      }
    }

    String write(OffsetDateTime time) {
      return formatter.format(utc ? time.atZoneSameInstant(ZoneId.of("UTC")) : time);
    }

    boolean hasOffset() {
      return utc || has("XxZO");
    }

    /** How many of year, month, day, hour, minute, second and its decimals it has, in a row. */
    int precision() {
      int fields =
          (int) Stream.of("yu", "MLD", "dD", "HkhK", "m", "s").takeWhile(this::has).count();
      int decimals = has("n") ? 9 : (int) letters.chars().filter(letter -> letter == 'S').count();
      return fields < SECONDS ? fields : fields + decimals;
    }

    /** Why the index would read another time than was written, if it would. */
    @Nullable String flaw() {
      if (has("YwW")) {
        return "counts in weeks, which servers number differently. Write yyyy for the year, not YYYY";
      }
      if (has("hK") && !has("aB")) {
        return "has a 12-hour clock without AM and PM, so the time of day is lost. Write HH, not hh";
      }
      if (letters.matches("(.*[^yu])?[yu]{2}([^yu].*)?")) {
        return "has no century. Write yyyy";
      }
      return has("d") && has("m") && !has("ML") ? "has minutes and no month. Write MM" : null;
    }

    private boolean has(String anyOf) {
      return anyOf.chars().anyMatch(letter -> letters.indexOf(letter) >= 0);
    }
  }
}
