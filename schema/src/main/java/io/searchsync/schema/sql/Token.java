package io.searchsync.schema.sql;

import java.util.Locale;

/** A piece of a user's SQL. The text of a name or a string is its value, without quoting. */
record Token(Kind kind, String text) {
  enum Kind {
    WORD,
    NAME,
    STRING,
    NUMBER,
    SYMBOL,
    /** SQL of our own, put in the place of a part of the user's. */
    WRITTEN
  }

  String upper() {
    return text.toUpperCase(Locale.ROOT);
  }

  /** Whether this is the given symbol or unquoted word. */
  boolean is(String syntax) {
    return (kind == Kind.WORD || kind == Kind.SYMBOL) && text.equalsIgnoreCase(syntax);
  }
}
