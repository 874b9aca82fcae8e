package io.searchsync.schema;

import java.time.Duration;
import java.util.Map;

/** The session that documents are read in, so that no server default can change a document. */
public final class SourceSession {
  private SourceSession() {}

  /**
   * Run once on each connection. A sort must hold a whole JSON value, hence the large buffer, which
   * MySQL allocates as needed. Past its memory limit the range optimizer would scan the table for a
   * long list of keys; MariaDB has no such limit, but its cache of subqueries may take two
   * spellings for one value. Each server skips the other's versioned comments. Limits that are
   * meant for applications are lifted: a page that exceeds one would never pass.
   */
  public static final String INIT_SQL =
      "SET time_zone = '+00:00',"
          + " sql_mode = 'STRICT_TRANS_TABLES,ALLOW_INVALID_DATES,NO_ENGINE_SUBSTITUTION',"
          + " character_set_results = utf8mb4, lc_time_names = 'en_US', default_week_format = 0,"
          + " div_precision_increment = 4, sql_auto_is_null = 0, sql_big_selects = 1,"
          + " sql_select_limit = 18446744073709551615, sql_quote_show_create = 1,"
          + " group_concat_max_len = 1048576, max_sort_length = 4096, sort_buffer_size = 67108864,"
          + " net_write_timeout = 600, sql_safe_updates = 0"
          + " /*!80000 , range_optimizer_max_mem_size = 0 */ /*M! , optimizer_switch = 'subquery_cache=off' */"
          + timeLimit(Duration.ZERO);

  /**
   * {@link #INIT_SQL} for a session that reads the user's tables. While it waits for one table it
   * holds metadata locks on the others, and DDL and then the application would queue behind those.
   * So it soon gives up.
   *
   * @param longest when the server stops a query, even if the client has died
   */
  public static String readerSql(Duration longest) {
    return INIT_SQL + ", lock_wait_timeout = 1" + timeLimit(longest);
  }

  private static String timeLimit(Duration limit) {
    return " /*!50708 , max_execution_time = "
        + limit.toMillis()
        + " */ /*M! , max_statement_time = "
        + limit.toSeconds()
        + " */";
  }

  /** Connector/J properties under which the reader gets MySQL's own text, as UTF-8. */
  public static final Map<String, String> DRIVER_PROPERTIES =
      Map.of(
          "characterEncoding",
          "UTF-8",
          "characterSetResults",
          "UTF-8",
          "tinyInt1isBit",
          "false",
          "yearIsDateType",
          "false",
          "netTimeoutForStreamingResults",
          "0",
          // These two spare each row a look at the clock and two reads from the TLS socket.
          "maintainTimeStats",
          "false",
          "useUnbufferedInput",
          "false");
}
