package io.searchsync.schema.sql;

import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One aggregate over joined rows. {@code COUNT(*)} is the only one with no argument. */
public record Aggregate(String function, boolean distinct, @Nullable SqlExpression argument) {
  private static final Set<String> FUNCTIONS = Set.of("COUNT", "SUM", "MIN", "MAX", "AVG");

  public static Aggregate parse(String sql) throws InvalidSqlException {
    List<Token> tokens = Lexer.split(sql);
    int last = tokens.size() - 1;
    if (last < 3
        || tokens.get(0).kind() != Token.Kind.WORD
        || !FUNCTIONS.contains(tokens.get(0).upper())
        || !tokens.get(1).is("(")
        || !tokens.get(last).is(")")) {
      throw new InvalidSqlException(
          "it must be one call of COUNT, SUM, MIN, MAX or AVG, such as SUM(stock).");
    }
    String function = tokens.get(0).upper();
    if (function.equals("COUNT") && last == 3 && tokens.get(2).is("*")) {
      return new Aggregate(function, false, null);
    }
    boolean distinct = tokens.get(2).is("DISTINCT");
    return new Aggregate(
        function, distinct, SqlExpression.of(tokens.subList(distinct ? 3 : 2, last)));
  }

  public String canonical(UnaryOperator<String> spelling) {
    return over(argument == null ? "*" : argument.canonical(spelling));
  }

  /** The call, with this SQL as its argument. */
  public String over(String sql) {
    return function + (distinct ? "(DISTINCT " : "(") + sql + ")";
  }
}
