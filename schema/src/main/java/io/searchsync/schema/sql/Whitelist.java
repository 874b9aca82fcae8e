package io.searchsync.schema.sql;

import io.searchsync.schema.Nearest;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Decides what each token is. A word is either in the {@link Vocabulary}, where MySQL's grammar has
 * a place for it, or becomes a quoted column, so MySQL is never sent a word that was not judged.
 */
final class Whitelist {
  private static final Token NOTHING = new Token(Token.Kind.SYMBOL, "");

  private final List<Token> in;
  private final List<Token> out = new ArrayList<>();

  /** For each open parenthesis, the token before it. */
  private final Deque<Token> open = new ArrayDeque<>();

  private boolean operandNext = true;
  private int openCases;
  private int at;

  private Whitelist(List<Token> in) {
    this.in = in;
  }

  /** The same tokens, with columns as names and all other words in upper case. */
  static List<Token> apply(List<Token> tokens) throws InvalidSqlException {
    Whitelist screen = new Whitelist(tokens);
    for (; screen.at < tokens.size(); screen.at++) {
      Token token = screen.judge(tokens.get(screen.at));
      screen.out.add(token);
      screen.openCases += token.is("CASE") ? 1 : token.is("END") ? -1 : 0;
      if (Math.max(screen.open.size(), screen.openCases) > SqlExpression.MAX_DEPTH) {
        throw new InvalidSqlException("it nests deeper than " + SqlExpression.MAX_DEPTH + ".");
      }
    }
    if (!screen.open.isEmpty()) {
      throw new InvalidSqlException("a '(' is never closed.");
    }
    if (screen.operandNext) {
      throw new InvalidSqlException("it ends where a value should follow.");
    }
    return screen.out;
  }

  private Token judge(Token token) throws InvalidSqlException {
    if (token.kind() == Token.Kind.SYMBOL) {
      symbol(token);
      return token;
    }
    if (token.kind() != Token.Kind.WORD) {
      if (!operandNext) {
        throw unexpected(token);
      }
      operandNext = false;
      return token;
    }
    String word = token.upper();
    if (!operandNext) {
      operator(token, word);
      if (word.equals("MOD")) {
        return new Token(Token.Kind.SYMBOL, "%");
      }
    } else if (!operandKeyword(token, word)) {
      operandNext = false;
      return new Token(Token.Kind.NAME, token.text());
    }
    return new Token(Token.Kind.WORD, word);
  }

  private void symbol(Token token) throws InvalidSqlException {
    if (token.is("(")) {
      open.push(behind(1));
      if (!operandNext
          && !Vocabulary.TYPES.contains(
              behind(1).kind() == Token.Kind.WORD ? behind(1).text() : "")) {
        throw unexpected(token);
      }
    } else if ((token.is(")") && open.poll() == null) || (token.is(",") && open.isEmpty())) {
      throw unexpected(token);
    }
    operandNext = !token.is(")");
  }

  private boolean operandKeyword(Token token, String word) throws InvalidSqlException {
    Token last = behind(1);
    Token caller = open.isEmpty() ? NOTHING : open.peek();
    if (last.is("COLLATE") || last.is("USING")) {
      if (!word.matches("[A-Z][A-Z0-9_]*")) {
        throw unexpected(token);
      }
    } else if (last.is("AS") || (last.is(",") && caller.is("CONVERT"))) {
      require(Vocabulary.TYPES, token);
    } else if (last.is("(")
        && caller.kind() == Token.Kind.WORD
        && Vocabulary.TAKING_A_UNIT.contains(caller.text())) {
      require(Vocabulary.UNITS, token);
    } else if (Vocabulary.PREFIXES.contains(word)
        || (Vocabulary.TYPED_LITERALS.contains(word) && ahead(1).kind() == Token.Kind.STRING)) {
      return true;
    } else if (ahead(1).is("(") || Vocabulary.CHANGING.contains(word)) {
      function(word);
      return true;
    } else if (!Vocabulary.CONSTANTS.contains(word)) {
      return false;
    }
    operandNext = false;
    return true;
  }

  private void function(String name) throws InvalidSqlException {
    if (Vocabulary.CLOCKS.contains(name) || (name.equals("UNIX_TIMESTAMP") && ahead(2).is(")"))) {
      throw new InvalidSqlException(
          name
              + "() is not allowed: its result changes while the row does not, so no change would update the document. Index the date itself, and compare it with `now` in a range query when you search.");
    }
    if (Vocabulary.OVER_ROWS.contains(name)) {
      throw new InvalidSqlException(
          name
              + "() is not allowed here, where SQL sees one row. Join the rows with `many`, and give that field an `aggregate`, or a `value` for a list of them.");
    }
    if (Vocabulary.UNREPEATABLE.contains(name)) {
      throw new InvalidSqlException(
          name
              + "() is not allowed: it can give another result at each read. Store the value in a column, and index that.");
    }
    if (!Vocabulary.FUNCTIONS.contains(name)) {
      throw new InvalidSqlException(
          name
              + "() is not allowed: only the functions that docs/definitions.md lists are known to depend on the row alone."
              + Nearest.hint(name, Vocabulary.FUNCTIONS)
              + " For any other, store its result in a column, such as a generated one.");
    }
  }

  private void operator(Token token, String word) throws InvalidSqlException {
    operandNext =
        Vocabulary.INFIXES.contains(word) || Set.of("AS", "COLLATE", "USING").contains(word);
    if (!operandNext
        && !Vocabulary.UNITS.contains(word)
        && !Set.of("NOT", "END", "MEMBER", "INTEGER").contains(word)) {
      throw unexpected(token);
    }
  }

  private static void require(Set<String> allowed, Token token) throws InvalidSqlException {
    if (!allowed.contains(token.upper())) {
      throw new InvalidSqlException(
          "'"
              + token.text()
              + "' is not one of "
              + String.join(", ", new TreeSet<>(allowed))
              + ".");
    }
  }

  private Token behind(int distance) {
    return at < distance ? NOTHING : out.get(at - distance);
  }

  private Token ahead(int distance) {
    return at + distance < in.size() ? in.get(at + distance) : NOTHING;
  }

  private static InvalidSqlException unexpected(Token token) {
    return new InvalidSqlException(
        "'"
            + token.text()
            + "' is not expected there. Write one expression, with text in 'quotes' and unusual column names in `backticks`.");
  }
}
