package io.searchsync.source;

import io.searchsync.schema.catalog.TableName;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The filters of one replication channel, as they apply to row events. */
record ReplicationFilter(
    List<String> onlyDatabases,
    List<String> ignoredDatabases,
    List<String> onlyTables,
    List<String> ignoredTables,
    List<String> onlyPatterns,
    List<String> ignoredPatterns,
    String rewrites) {

  enum Verdict {
    PASSES,
    /** The channel is for other tables, and another may be for this one. */
    NOT_LISTED,
    LEFT_OUT
  }

  /**
   * @param status a column of SHOW REPLICA STATUS by its name, or empty text
   */
  static ReplicationFilter of(UnaryOperator<String> status) {
    return new ReplicationFilter(
        Binlog.names(status.apply("Replicate_Do_DB")),
        Binlog.names(status.apply("Replicate_Ignore_DB")),
        Binlog.names(status.apply("Replicate_Do_Table")),
        Binlog.names(status.apply("Replicate_Ignore_Table")),
        Binlog.names(status.apply("Replicate_Wild_Do_Table")),
        Binlog.names(status.apply("Replicate_Wild_Ignore_Table")),
        status.apply("Replicate_Rewrite_DB"));
  }

  /**
   * In the order in which the server asks. Where letter case may decide, it errs to leaving out.
   */
  Verdict on(TableName table) {
    String database = table.database();
    String name = database + "." + table.table();
    // MySQL writes a rewrite as (from,to), and MariaDB as from->to.
    if (rewrites.contains("(" + database + ",")
        || ("," + rewrites).contains("," + database + "->")) {
      return Verdict.LEFT_OUT;
    }
    if (!onlyDatabases.isEmpty() && !onlyDatabases.contains(database)) {
      return Verdict.NOT_LISTED;
    }
    if (onlyDatabases.isEmpty() && ignoredDatabases.stream().anyMatch(database::equalsIgnoreCase)) {
      return Verdict.LEFT_OUT;
    }
    if (onlyTables.contains(name)) {
      return Verdict.PASSES;
    }
    if (ignoredTables.stream().anyMatch(name::equalsIgnoreCase)) {
      return Verdict.LEFT_OUT;
    }
    if (onlyPatterns.stream().anyMatch(pattern -> like(name, pattern, 0))) {
      return Verdict.PASSES;
    }
    if (ignoredPatterns.stream()
        .anyMatch(pattern -> like(name, pattern, Pattern.CASE_INSENSITIVE))) {
      return Verdict.LEFT_OUT;
    }
    return onlyTables.isEmpty() && onlyPatterns.isEmpty() ? Verdict.PASSES : Verdict.NOT_LISTED;
  }

  private static boolean like(String name, String pattern, int flags) {
    String regex =
        Pattern.compile("\\\\?(.)")
            .matcher(pattern)
            .results()
            .map(
                part ->
                    switch (part.group()) {
                      case "%" -> ".*";
                      case "_" -> ".";
                      default -> Pattern.quote(part.group(1));
                    })
            .collect(Collectors.joining());
    return Pattern.compile(regex, flags).matcher(name).matches();
  }
}
