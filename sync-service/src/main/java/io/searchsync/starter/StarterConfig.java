package io.searchsync.starter;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.searchsync.base.Escapes;
import io.searchsync.config.BadInputException;
import java.net.URLDecoder;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A first config file, from the addresses of the two servers. No message repeats an address. */
public final class StarterConfig {
  /** More lenient than a URI, since people paste passwords with @, # and / in them as they are. */
  private static final String SERVER =
      "://(?:(?<user>[^:/]*)(?::(?<password>.*))?@)?(?<host>[\\w.\\-]+|\\[[\\p{XDigit}:.]+])(?::(?<port>\\d{1,5}))?";

  private static final Pattern MYSQL =
      Pattern.compile("(?:jdbc:)?(?:mysql|mariadb)" + SERVER + "/(?<database>[^/?]+)");
  private static final Pattern SEARCH =
      Pattern.compile("(?<scheme>https?)" + SERVER + "(?<path>/[^?#]*)?");

  private StarterConfig() {}

  /**
   * @param whyNotEmbedded null if the source can be read without writing to it
   */
  public static String text(
      String mysqlUrl,
      String searchUrl,
      @Nullable String timeZone,
      @Nullable String whyNotEmbedded) {
    Matcher mysql = MYSQL.matcher(mysqlUrl);
    if (!mysql.matches() || mysql.group("user") == null) {
      throw new BadInputException(
          "--mysql must look like mysql://user:password@host:3306/database, with no ?parameters. Password and port may be left out.");
    }
    Matcher search = SEARCH.matcher(searchUrl);
    if (!search.matches()) {
      throw new BadInputException(
          "--elasticsearch must look like http://host:9200 or https://user:password@host:9200.");
    }
    return """
        # docs/settings.md lists every setting.
        searchsync:
          mysql:
            host: %s
            port: %s
            database: %s
        %s    %s
          state:
            %s
          elasticsearch:
            url: %s://%s%s%s
        %s  # Without this, a broker runs inside the service.
          # kafka:
          #   bootstrap-servers: kafka:9092
        server:
          port: 8080
        """
        .formatted(
            value(mysql.group("host")),
            Objects.requireNonNullElse(mysql.group("port"), "3306"),
            value(decode(mysql.group("database"))),
            login(mysql, "${MYSQL_PASSWORD:}"),
            timeZone == null
                ? "# time-zone: Asia/Shanghai  # what DATETIME columns mean, if MySQL is not on UTC"
                : "time-zone: " + value(timeZone),
            whyNotEmbedded == null
                ? "store: embedded  # in the data folder, so that nothing is written to MySQL"
                : "store: source  # MySQL has " + whyNotEmbedded,
            search.group("scheme"),
            search.group("host"),
            search.group("port") == null ? "" : ":" + search.group("port"),
            Escapes.line(Objects.requireNonNullElse(search.group("path"), "")),
            search.group("user") == null ? "" : login(search, "${ELASTICSEARCH_PASSWORD}"));
  }

  private static String login(Matcher url, String fromEnvironment) {
    String password = url.group("password");
    return "    user: %s\n    password: %s\n"
        .formatted(
            value(decode(url.group("user"))),
            password == null ? fromEnvironment : value(decode(password)));
  }

  private static String value(String text) {
    return Yaml.scalar(text.replace("${", "\\${"));
  }

  private static String decode(String text) {
    return URLDecoder.decode(
        text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
  }
}
