package io.searchsync.config;

import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;

/** A key that may be set. Like Spring, it matches whatever the dashes and letter case. */
record KnownKey(String name, String relaxed, Shape shape) {
  private static final Pattern INDEX = Pattern.compile("\\[\\d+]$");

  enum Shape {
    VALUE,
    LIST,
    MAP
  }

  KnownKey(String name, Shape shape) {
    this(name, relax(name), shape);
  }

  static List<KnownKey> of(String prefix, Class<?> section) {
    var keys = new ArrayList<KnownKey>();
    for (RecordComponent part : section.getRecordComponents()) {
      String name = prefix + "." + DataObjectPropertyName.toDashedForm(part.getName());
      Class<?> type = part.getType();
      if (isSection(type)) {
        keys.addAll(of(name, type));
      } else {
        keys.add(
            new KnownKey(
                name,
                type == Map.class
                    ? Shape.MAP
                    : Collection.class.isAssignableFrom(type) ? Shape.LIST : Shape.VALUE));
      }
    }
    return keys;
  }

  static boolean isSection(Class<?> type) {
    return type.isRecord() && type != Secret.class;
  }

  static String relax(String key) {
    return key.replace("-", "").replace("_", "").toLowerCase(Locale.ROOT);
  }

  static boolean isBelow(String key, String parent) {
    return key.startsWith(parent + ".") || key.startsWith(parent + "[");
  }

  boolean accepts(String relaxedKey) {
    return relaxed.equals(relaxedKey)
        || (shape == Shape.LIST && relaxed.equals(INDEX.matcher(relaxedKey).replaceFirst("")))
        || (shape == Shape.MAP && isBelow(relaxedKey, relaxed));
  }
}
