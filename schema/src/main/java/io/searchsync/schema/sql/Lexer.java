package io.searchsync.schema.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Splits SQL by MySQL's rules, and refuses whatever could hide text from the later checks. */
final class Lexer {
  private static final Pattern NUMBER =
      Pattern.compile(
          "(?:0x[0-9a-fA-F]+|0b[01]+|(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][-+]?\\d+)?)(?![\\w$\\x{80}-\\x{FFFF}])|[xX]'[0-9a-fA-F]*'|[bB]'[01]*'");
  private static final Pattern WORD = Pattern.compile("[\\w$\\p{L}\\p{M}\\p{N}]+");
  private static final Pattern SYMBOL =
      Pattern.compile("<=>|->>|->|<=|>=|<>|!=|<<|>>|&&|[-+*/%=<>(),&|^~!]");

  private final String sql;
  private int at;

  private Lexer(String sql) {
    this.sql = sql;
  }

  static List<Token> split(String sql) throws InvalidSqlException {
    if (sql.length() > SqlExpression.MAX_LENGTH) {
      throw new InvalidSqlException(
          "it is longer than "
              + SqlExpression.MAX_LENGTH
              + " characters. Move it to a generated column.");
    }
    Lexer lexer = new Lexer(sql);
    List<Token> tokens = new ArrayList<>();
    while (lexer.at < sql.length()) {
      if (Character.isWhitespace(sql.charAt(lexer.at))) {
        lexer.at++;
      } else {
        tokens.add(lexer.next());
      }
    }
    return tokens;
  }

  private Token next() throws InvalidSqlException {
    char c = sql.charAt(at);
    if (c == '#' || sql.startsWith("--", at) || sql.startsWith("/*", at)) {
      throw new InvalidSqlException("SQL comments are not allowed. Use a YAML comment.");
    }
    if (sql.startsWith("||", at)) {
      throw new InvalidSqlException("|| depends on the SQL mode. Write OR or CONCAT().");
    }
    if (c == '`') {
      return withSteps(new Token(Token.Kind.NAME, quoted(c)));
    }
    if (c == '\'' || c == '"') {
      return new Token(Token.Kind.STRING, quoted(c));
    }
    Token token = match(NUMBER, Token.Kind.NUMBER);
    token = token != null ? token : match(WORD, Token.Kind.WORD);
    token = token != null ? token : match(SYMBOL, Token.Kind.SYMBOL);
    if (token != null) {
      // Judged here, since what a subquery holds would be refused first, and for a lesser reason.
      if (token.kind() == Token.Kind.WORD && Vocabulary.SUBQUERY.contains(token.upper())) {
        throw new InvalidSqlException(
            "a subquery is not allowed, since no change to this row could track it. Join the table with `one` or `many`, and name that field here; for EXISTS, give it `aggregate: COUNT(*)`. A column called "
                + token.text()
                + " needs `backticks`.");
      }
      return token.kind() == Token.Kind.WORD ? withSteps(token) : token;
    }
    throw new InvalidSqlException(
        switch (c) {
          case '@' -> "variables are not allowed, since no row change could track them.";
          case '?' -> "parameters are not allowed. Write the value.";
          case ';' -> "';' is not allowed. Write one expression.";
          case '.' -> "a dot must stand between two names, with no spaces, as in brand.name.";
          default ->
              "the character '%s' (U+%04X) is not allowed outside quotes."
                  .formatted(Character.toString(sql.codePointAt(at)), sql.codePointAt(at));
        });
  }

  /** Reads on while dots follow, as in brand.country.name. */
  private Token withSteps(Token first) throws InvalidSqlException {
    Token name = first;
    while (sql.startsWith(".", at)) {
      at++;
      Token step =
          sql.startsWith("`", at)
              ? new Token(Token.Kind.NAME, quoted('`'))
              : match(WORD, Token.Kind.WORD);
      if (step == null) {
        throw new InvalidSqlException("a name must follow the dot, as in brand.name.");
      }
      name = new Token(Token.Kind.NAME, name.text() + Token.STEP + step.text());
    }
    return name;
  }

  private @Nullable Token match(Pattern pattern, Token.Kind kind) {
    Matcher matcher = pattern.matcher(sql).region(at, sql.length());
    if (!matcher.lookingAt()) {
      return null;
    }
    at = matcher.end();
    return new Token(kind, matcher.group());
  }

  private String quoted(char quote) throws InvalidSqlException {
    StringBuilder value = new StringBuilder();
    at++;
    while (at < sql.length()) {
      char c = sql.charAt(at++);
      boolean more = at < sql.length();
      if (c == '\\' && quote != '`' && more) {
        value.append(unescape(sql.charAt(at++)));
      } else if (c != quote) {
        value.append(c);
      } else if (more && sql.charAt(at) == quote) {
        value.append(sql.charAt(at++));
      } else {
        return value.toString();
      }
    }
    throw new InvalidSqlException("a " + quote + " is never closed.");
  }

  private static String unescape(char c) {
    return switch (c) {
      case '0' -> "\0";
      case 'b' -> "\b";
      case 'n' -> "\n";
      case 'r' -> "\r";
      case 't' -> "\t";
      case 'Z' -> "\032";
      case '%', '_' -> "\\" + c;
      default -> String.valueOf(c);
    };
  }
}
