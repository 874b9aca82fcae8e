package io.searchsync.binlog;

import io.searchsync.schema.catalog.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The words of a logged statement, without its comments. A string literal keeps its quotes. */
final class SqlWords {
  /** Comments that MySQL executes, as dumps have them, only lose their brackets. */
  private static final Pattern TOKEN =
      Pattern.compile(
          """
      (?sx) \\s++ | /\\*M?!\\d*+ | \\*/ | /\\*.*?\\*/ | (?:--\\s|\\#)[^\\n]*+ | (?<literal>'(?:[^'\\\\]++|\\\\.)*+')
      | `(?<backticked>(?:[^`]++|``)*+)` | "(?<quoted>(?:[^"]++|"")*+)" | (?<bare>[\\w$\\x{80}-\\x{10FFFF}]++|.)""");

  private final Matcher matcher;
  private String word = "";
  private boolean bare;
  private boolean ended;

  SqlWords(String sql) {
    matcher = TOKEN.matcher(sql);
    advance();
  }

  boolean ended() {
    return ended;
  }

  /** The current word in upper case, or empty if it is quoted and so no keyword. */
  String keyword() {
    return bare ? word.toUpperCase(Locale.ROOT) : "";
  }

  String take() {
    String taken = word;
    advance();
    return taken;
  }

  /** Takes the current word if it is one of these keywords. */
  boolean accept(String... keywords) {
    boolean found = List.of(keywords).contains(keyword());
    if (found) {
      advance();
    }
    return found;
  }

  void skip(String... keywords) {
    while (accept(keywords)) {}
  }

  void skipPast(String keyword) {
    while (!ended && !accept(keyword)) {
      advance();
    }
  }

  /**
   * The words up to the next comma outside brackets. Only those that were bare are in upper case
   * and unquoted.
   */
  List<String> takeClause() {
    var clause = new ArrayList<String>();
    for (int depth = 0; !ended && !(depth == 0 && keyword().equals(",")); advance()) {
      depth += keyword().equals("(") ? 1 : keyword().equals(")") ? -1 : 0;
      clause.add(bare ? keyword() : "'" + word);
    }
    return clause;
  }

  TableName takeTable(String defaultDatabase) {
    String first = take();
    return accept(".") ? new TableName(first, take()) : new TableName(defaultDatabase, first);
  }

  private void advance() {
    while (matcher.find()) {
      bare = matcher.group("bare") != null;
      String found = bare ? matcher.group("bare") : matcher.group("quoted");
      if (matcher.group("backticked") != null) {
        found = matcher.group("backticked").replace("``", "`");
      }
      if (matcher.group("literal") != null) {
        found = matcher.group("literal");
      }
      if (found != null) {
        word = found;
        return;
      }
    }
    word = "";
    bare = false;
    ended = true;
  }
}
