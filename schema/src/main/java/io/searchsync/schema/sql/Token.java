package io.searchsync.schema.sql;

import java.util.Locale;

/** A piece of a user's SQL. The text of a name or a string is its value, without quoting. */
record Token(Kind kind, String text) {
  /** Stands for the dot of brand.name in a name's text, since a column's name can hold a dot. */
  static final String STEP = "\0";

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
