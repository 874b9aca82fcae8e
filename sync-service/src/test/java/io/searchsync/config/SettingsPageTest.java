package io.searchsync.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.driver.Checkout;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** Writes the tables of docs/settings.md from the settings records and their Javadoc. */
class SettingsPageTest {
  private static final String MARK =
      "<!-- SettingsPageTest writes the rest of this page from the settings records. -->\n";
  private static final String REGENERATE =
      "mvn -Dquick -pl sync-service -am test -Dtest=SettingsPageTest -Dsurefire.failIfNoSpecifiedTests=false -Dregenerate";

  @Test
  void pageIsUpToDate() throws IOException {
    Path page = Checkout.resolve("docs/settings.md");
    String text = Files.readString(page);
    String expected =
        text.substring(0, text.indexOf(MARK)) + MARK + section("searchsync", Settings.class);
    if (System.getProperty("regenerate") != null) {
      Files.writeString(page, expected);
    }
    assertThat(expected).contains("| `port` | number | `3306` |");
    assertThat(Files.readString(page))
        .as("docs/settings.md is out of date. Run: " + REGENERATE)
        .isEqualTo(expected);
  }

  private static String section(String prefix, Class<?> type) throws IOException {
    String source =
        Files.readString(
            Checkout.resolve(
                "sync-service/src/main/java/" + type.getName().replace('.', '/') + ".java"));
    var table =
        new StringBuilder(
            "\n## `%s`\n\n| Key | Value | Default | Meaning |\n|---|---|---|---|\n"
                .formatted(prefix));
    var below = new StringBuilder();
    RecordComponent[] parts = type.getRecordComponents();
    for (RecordComponent part : parts) {
      String key = DataObjectPropertyName.toDashedForm(part.getName());
      if (KnownKey.isSection(part.getType())) {
        below.append(section(prefix + "." + key, part.getType()));
      } else {
        table.append(
            "| `%s` | %s | %s | %s |\n"
                .formatted(key, kind(part.getType()), fallback(part), meaning(source, part)));
      }
    }
    return table.append(below).toString();
  }

  private static String kind(Class<?> type) {
    return switch (type.getSimpleName()) {
      case "int", "long", "Integer", "Long" -> "number";
      case "boolean", "Boolean" -> "true or false";
      case "Duration" -> "duration";
      case "DataSize" -> "size";
      case "ZoneId" -> "time zone";
      case "List", "Set" -> "list";
      case "Map" -> "map";
      default -> "text";
    };
  }

  private static String fallback(RecordComponent part) {
    Class<?> section = part.getDeclaringRecord();
    int position =
        Stream.of(section.getRecordComponents())
            .map(RecordComponent::getName)
            .toList()
            .indexOf(part.getName());
    DefaultValue given =
        section.getConstructors()[0].getParameters()[position].getAnnotation(DefaultValue.class);
    String value = given == null ? "" : String.join(", ", given.value());
    return value.isEmpty() ? "" : "`" + value + "`";
  }

  private static String meaning(String source, RecordComponent part) {
    Matcher doc =
        Pattern.compile("(?s)@param " + part.getName() + "\\s(.*?)\\s*\\*(?:/| @)").matcher(source);
    assertThat(doc.find())
        .as("%s needs a @param for %s", part.getDeclaringRecord().getSimpleName(), part.getName())
        .isTrue();
    return doc.group(1)
        .replaceAll("\\s*\n\\s*\\*\\s*", " ")
        .replaceAll("\\{@(?:code|link) (.*?)}", "`$1`")
        .replace("|", "\\|");
  }
}
