package io.searchsync.schema.sql;

import static java.util.stream.Collectors.joining;

import io.searchsync.schema.Sql;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.parser.ParseException;

/**
 * One deterministic expression over one row and its joins. The user's text is never sent to MySQL:
 * it is written anew from the checked tokens, in their order, so MySQL's own precedence applies.
 */
public final class SqlExpression {
  public static final int MAX_LENGTH = 8192;
  public static final int MAX_DEPTH = 16;
  private static final int MAX_OPERATORS_IN_A_ROW = 8;

  /** The type in CONVERT(value, type), of which the parser knows only some. */
  private static final Pattern CONVERT_TYPE =
      Pattern.compile(
          ", (" + String.join("|", Vocabulary.TYPES) + ")( INTEGER| \\( 1( , 1)? \\))? \\)");

  private final List<Token> tokens;

  SqlExpression(List<Token> tokens) {
    this.tokens = tokens;
  }

  public static SqlExpression parse(String sql) throws InvalidSqlException {
    return of(Lexer.split(sql));
  }

  public static SqlExpression column(String name) {
    return new SqlExpression(List.of(new Token(Token.Kind.NAME, name)));
  }

  static SqlExpression of(List<Token> tokens) throws InvalidSqlException {
    SqlExpression expression = new SqlExpression(Whitelist.apply(tokens));
    if (tokens.size() > 1) {
      expression.checkGrammar();
    }
    return expression;
  }

  /** The parser sees no user text, so it cannot disagree with MySQL on where a string ends. */
  private void checkGrammar() throws InvalidSqlException {
    StringJoiner skeleton = new StringJoiner(" ");
    int operators = 0;
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      boolean operator =
          token.kind() == Token.Kind.SYMBOL
              ? !"(),".contains(token.text())
              : token.is("NOT") || token.is("CASE") || token.is("INTERVAL");
      operators = operator ? operators + 1 : 0;
      if (operators > MAX_OPERATORS_IN_A_ROW) {
        throw new InvalidSqlException("it has too many operators in a row.");
      }
      if (isPrefixUnknownToParser(i)) {
        continue;
      }
      skeleton.add(
          switch (token.kind()) {
            case NAME -> "c";
            case STRING -> "'s'";
            case NUMBER -> "1";
            case WORD, SYMBOL, WRITTEN -> token.text();
          });
    }
    if (!isOneExpression(CONVERT_TYPE.matcher(skeleton.toString()).replaceAll(", c )"))) {
      throw new InvalidSqlException(
          "it is not one SQL expression. Check its operators and commas, and put (parentheses) around a comparison that is used as a value.");
    }
  }

  private static boolean isOneExpression(String sql) {
    CCJSqlParser parser = CCJSqlParserUtil.newParser(sql);
    try {
      parser.Expression();
      return parser.getNextToken().kind == CCJSqlParserConstants.EOF;
    } catch (ParseException e) {
      return false;
    }
  }

  /** MySQL takes a sign after a sign, and BINARY before any value. The parser takes neither. */
  private boolean isPrefixUnknownToParser(int at) {
    Token token = tokens.get(at);
    if (at + 1 == tokens.size() || tokens.get(at + 1).is(")")) {
      return false;
    }
    if (token.is("BINARY")) {
      return !tokens.get(at + 1).is("(");
    }
    return (token.is("-") || token.is("+") || token.is("~"))
        && at > 0
        && tokens.get(at - 1).kind() == Token.Kind.SYMBOL
        && !tokens.get(at - 1).is(")");
  }

  List<Token> tokens() {
    return tokens;
  }

  /** The parts of one of the {@link #names}: a column has one, and brand.name has two. */
  public static List<String> steps(String name) {
    return List.of(name.split(Token.STEP, -1));
  }

  /** The columns and joins used, as the user spelled them. */
  public List<String> names() {
    return tokens.stream()
        .filter(t -> t.kind() == Token.Kind.NAME)
        .map(Token::text)
        .distinct()
        .toList();
  }

  /** Whether the expression is one name and nothing else. */
  public boolean isName() {
    return tokens.size() == 1 && tokens.get(0).kind() == Token.Kind.NAME;
  }

  /** Whether that name is one word, as a column's is. */
  public boolean isColumn() {
    return isName() && steps(tokens.get(0).text()).size() == 1;
  }

  /**
   * SQL in the session's zone: see {@link ZonedSql}.
   *
   * @param names gives the SQL for each of the {@link #names}
   */
  public String render(UnaryOperator<String> names) {
    String sql = write(names, Sql::text);
    return isName() ? sql : "(" + sql + ")";
  }

  /**
   * Text that is the same for any spacing and quoting of the same expression.
   *
   * @param spelling of each of the {@link #names}
   */
  public String canonical(UnaryOperator<String> spelling) {
    return write(
        name -> steps(spelling.apply(name)).stream().map(Sql::quote).collect(joining(".")),
        text -> "'" + text.replace("\\", "\\\\").replace("'", "''") + "'");
  }

  private String write(Function<String, String> column, Function<String, String> string) {
    StringBuilder sql = new StringBuilder();
    Token last = null;
    for (Token token : tokens) {
      // MySQL knows some functions only when no space follows. Other spaces keep "- -" and "/ *"
      // from becoming comments.
      boolean call =
          last != null
              && token.is("(")
              && last.kind() == Token.Kind.WORD
              && Vocabulary.FUNCTIONS.contains(last.text());
      if (last != null && !call && !last.is("(") && !token.is(")") && !token.is(",")) {
        sql.append(' ');
      }
      // The path after an arrow must be a plain string, which hex is not.
      boolean plain = last != null && (last.is("->") || last.is("->>"));
      sql.append(
          switch (token.kind()) {
            case NAME -> column.apply(token.text());
            case STRING ->
                plain
                    ? "'" + token.text().replace("\\", "\\\\").replace("'", "''") + "'"
                    : string.apply(token.text());
            case WORD, NUMBER, SYMBOL, WRITTEN -> token.text();
          });
      last = token;
    }
    return sql.toString();
  }
}
