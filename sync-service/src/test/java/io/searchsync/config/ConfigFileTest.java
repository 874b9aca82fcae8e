package io.searchsync.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigFileTest {
  private static final String GOOD =
      """
      searchsync:
        mysql:
          database: shop
          user: sync
          password: hunter2
          port: 3306
        elasticsearch:
          url: http://127.0.0.1:9200
      server:
        port: 8080
      """;

  private static Settings load(String text, Map<String, String> environment) {
    return new ConfigFile(Path.of("s.yml"), text, environment).settings();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      password: hunter2 | pasword: hunter2       | s.yml:5: | Did you mean searchsync.mysql.password?
      password: hunter2 | password:hunter2       | s.yml:5: | space after
      password: hunter2 | password: 'hunter2     | s.yml:5: | not valid YAML
      password: hunter2 | password: *hunter2     | s.yml:5: | quotes
      password: hunter2 | password: !hunter2     | s.yml:5: | quotes
      password: hunter2 | password: #hunter2     | s.yml:5: | quotes
      password: hunter2 | password: {hunter2}    | s.yml:5: | quotes
      password: hunter2 | password: a${hunter2}  | s.yml:5: | not set
      password: hunter2 | password: ${NOT_THERE} | s.yml:5: | ${NOT_THERE}, which is not set
      user: sync        | username: sync         | s.yml:4: | Did you mean searchsync.mysql.user?
      user: sync        | host: db               | s.yml:   | mysql.user is missing
      port: 3306        | port: many             | s.yml:6: | a whole number
      port: 3306        | port: 70000            | s.yml:6: | between 1 and 65535
      port: 3306        | user: again            | s.yml:6: | line 4 already
      port: 3306        | time-zone: Mars/Base   | s.yml:6: | Asia/Shanghai
      port: 3306        | ssl-mode: yes          | s.yml:6: | verify-identity
      http://127        | http://u:hunter2@127   | s.yml:8: | elasticsearch.user
      http://127        | 127                    | s.yml:8: | http://
      port: 8080        | prot: 8080             | s.yml:10: | Did you mean server.port?
      port: 8080        | port: web              | s.yml:10: | a whole number
      """)
  void mistakeIsToldWithItsPlaceAndCureAndNoSecret(
      String right, String wrong, String place, String cure) {
    assertThatThrownBy(() -> load(GOOD.replace(right, wrong), Map.of()))
        .isInstanceOf(BadInputException.class)
        .hasMessageStartingWith(place)
        .hasMessageContaining(cure)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void wrongValuesOfSeveralSectionsAreToldTogether() {
    assertThatThrownBy(
            () ->
                load(GOOD.replace("3306", "0") + "searchsync.reindex.keep-previous: 24", Map.of()))
        .hasMessageContainingAll(
            "s.yml:6: searchsync.mysql.port",
            "s.yml:11: searchsync.reindex.keep-previous has no unit");
  }

  @Test
  void emptyFileNamesWhatIsMissing() {
    assertThatThrownBy(() -> load("", Map.of()))
        .hasMessageContainingAll(
            "searchsync.mysql.database is missing", "searchsync.elasticsearch.url is missing")
        .message()
        .hasLineCount(2);
  }

  @Test
  void pastedCharactersAreNamed() {
    Map.of(
            "port:\u00a03306",
            "no-break",
            "port\uff1a3306",
            "full-width colon",
            "\n```",
            "code fence")
        .forEach(
            (wrong, cause) ->
                assertThatThrownBy(() -> load(GOOD.replace("port: 3306", wrong), Map.of()))
                    .hasMessageContaining(cause));
  }

  @Test
  void passwordsStayAsTyped() {
    for (String password : List.of("0123", "yes", "1e3", "a#b", "2031-04-05")) {
      assertThat(load(GOOD.replace("hunter2", password), Map.of()).mysql().password().value())
          .isEqualTo(password);
    }
    Settings settings =
        load(GOOD.replace("hunter2", "${SECRET}"), Map.of("SECRET", "${hunter2} $1\\"));
    assertThat(settings.mysql().password().value()).isEqualTo("${hunter2} $1\\");
    assertThat(settings.toString()).doesNotContain("hunter2");
  }

  @Test
  void environmentWinsAndNeedsNoFile() {
    assertThat(load(GOOD, Map.of("SEARCHSYNC_MYSQL_PORT", "1")).mysql().port()).isEqualTo(1);
    Settings settings =
        load(
            null,
            Map.of(
                "SEARCHSYNC_MYSQL_DATABASE",
                "shop",
                "SEARCHSYNC_MYSQL_USER",
                "sync",
                "SEARCHSYNC_MYSQL_CONTROL_SCHEMA",
                "own",
                "SEARCHSYNC_ELASTICSEARCH_URL",
                "http://a:1,http://b:1",
                "SEARCHSYNC_KAFKA_PROPERTIES_SASL_MECHANISM",
                "PLAIN"));
    assertThat(settings.mysql().controlSchema()).isEqualTo("own");
    assertThat(settings.elasticsearch().url()).hasSize(2);
    assertThat(settings.kafka().properties()).isEqualTo(Map.of("sasl.mechanism", "PLAIN"));
  }

  @Test
  void fileFromWindowsReadsLikeACleanOne(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("s.yml"), "\uFEFF" + GOOD.replace("\n", "\r\n"));
    assertThat(ConfigFile.read(file, Map.of()).settings()).isEqualTo(load(GOOD, Map.of()));
  }

  @Test
  void springsOwnKeysAreKnown() {
    assertThat(load(GOOD + "  ssl.key-store: a.p12\nlogging.level.io.searchsync: debug", Map.of()))
        .isEqualTo(load(GOOD, Map.of()));
  }
}
