package io.searchsync.schema.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** One term of an {@code order-by}. */
public record Ordering(SqlExpression expression, boolean descending) {
  public static List<Ordering> parse(String sql) throws InvalidSqlException {
    List<Token> tokens = Lexer.split(sql);
    List<Ordering> terms = new ArrayList<>();
    int depth = 0;
    int start = 0;
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
      if (depth == 0 && token.is(",")) {
        terms.add(term(tokens.subList(start, i)));
        start = i + 1;
      }
    }
    terms.add(term(tokens.subList(start, tokens.size())));
    return List.copyOf(terms);
  }

  private static Ordering term(List<Token> tokens) throws InvalidSqlException {
    int last = tokens.size() - 1;
    boolean descending = last > 0 && tokens.get(last).is("DESC");
    boolean directed = descending || (last > 0 && tokens.get(last).is("ASC"));
    SqlExpression expression = SqlExpression.of(directed ? tokens.subList(0, last) : tokens);
    if (expression.names().isEmpty()) {
      throw new InvalidSqlException("every term must use a column. Name it, without 'quotes'.");
    }
    return new Ordering(expression, descending);
  }

  public String canonical(UnaryOperator<String> spelling) {
    return by(expression.canonical(spelling));
  }

  /** The term, with this SQL as its expression. */
  public String by(String sql) {
    return sql + (descending ? " DESC" : "");
  }
}
