package io.searchsync.config;

import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.Locale;
import org.springframework.boot.convert.ApplicationConversionService;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.core.ResolvableType;
import org.springframework.core.convert.ConversionService;
import org.springframework.util.unit.DataSize;

/** From a setting's text to its type, and what to say when that fails. */
final class Conversions {
  private Conversions() {}

  static ConversionService service() {
    var conversions = new ApplicationConversionService();
    conversions.addConverter(String.class, Secret.class, Secret::new);
    conversions.addConverter(String.class, Duration.class, Conversions::duration);
    conversions.addConverter(
        String.class, DataSize.class, text -> DataSize.parse(text.toUpperCase(Locale.ROOT)));
    return conversions;
  }

  /** Spring would read a bare 24 as milliseconds. */
  private static Duration duration(String text) {
    Require.that(!text.matches("[1-9]\\d*"), "", "has no unit; write one, as in 30s, 5m or 2h");
    return DurationStyle.detectAndParse(text.replace(" ", ""));
  }

  static String expected(ResolvableType target) {
    Class<?> type =
        (Collection.class.isAssignableFrom(target.toClass()) ? target.getGeneric(0) : target)
            .toClass();
    if (type.isEnum()) {
      return "one of "
          + Arrays.toString(type.getEnumConstants()).toLowerCase(Locale.ROOT).replace('_', '-');
    }
    return switch (type.getSimpleName()) {
      case "int", "long", "Integer" -> "a whole number";
      case "boolean", "Boolean" -> "true or false";
      case "Duration" -> "a duration such as 30s, 5m or 2h";
      case "DataSize" -> "a size such as 512KB or 5MB";
      case "ZoneId" -> "a time zone such as Asia/Shanghai or +08:00";
      case "URI" -> "an address such as http://127.0.0.1:9200";
      case "InetAddress" -> "an address of this machine, such as 127.0.0.1 or 0.0.0.0";
      case "Map" -> "a section with keys under it";
      default -> "a value of the kind that docs/settings.md gives for it";
    };
  }
}
