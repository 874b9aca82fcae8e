package io.searchsync.schema.sql;

import static java.util.stream.Collectors.joining;

import io.searchsync.schema.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Takes a {@code where} apart. It reads only its structure, and computes nothing. */
public final class Conjuncts {
  /**
   * What a name is said to equal.
   *
   * @param value the literal's text or digits
   */
  public record Constant(String value, boolean quoted) {
    public String literal() {
      return quoted ? Sql.text(value) : value;
    }
  }

  /** With c for a name and s for a string. */
  private static final Pattern TEXT_COMPARISON =
      Pattern.compile("c(=|<>|!=)s|c(NOT)?IN\\([s,]+\\)");

  private Conjuncts() {}

  /** The conditions that a row must all pass. */
  public static List<SqlExpression> of(SqlExpression where) {
    return of(Term.group(where.tokens()))
        .map(terms -> new SqlExpression(Term.tokens(terms)))
        .toList();
  }

  private static Stream<List<Term>> of(List<Term> terms) {
    if (terms.size() == 1
        && terms.get(0).opener().equals("(")
        && terms.get(0).parts().size() == 1) {
      return of(terms.get(0).argument(0));
    }
    if (terms.stream().anyMatch(term -> term.isOneOf("OR", "XOR"))) {
      return Stream.of(terms);
    }
    var found = new ArrayList<List<Term>>();
    int start = 0;
    int openRanges = 0;
    for (int i = 0; i < terms.size(); i++) {
      if (terms.get(i).isOneOf("BETWEEN")) {
        openRanges++;
      } else if (terms.get(i).isOneOf("AND", "&&") && openRanges > 0) {
        openRanges--;
      } else if (terms.get(i).isOneOf("AND", "&&")) {
        found.add(terms.subList(start, i));
        start = i + 1;
      }
    }
    found.add(terms.subList(start, terms.size()));
    return found.size() == 1 ? found.stream() : found.stream().flatMap(Conjuncts::of);
  }

  /** Of {@code name = literal}, either way round. */
  public static Optional<Constant> equality(SqlExpression condition) {
    List<Token> tokens = condition.tokens();
    int last = tokens.size() - 1;
    if (last < 2) {
      return Optional.empty();
    }
    return equality(tokens.get(0), tokens.get(1), tokens.subList(2, last + 1))
        .or(() -> equality(tokens.get(last), tokens.get(last - 1), tokens.subList(0, last - 1)));
  }

  private static Optional<Constant> equality(Token name, Token operator, List<Token> literal) {
    Token value = literal.get(literal.size() - 1);
    boolean alone = literal.size() == 1;
    if (name.kind() != Token.Kind.NAME || !operator.is("=")) {
      return Optional.empty();
    }
    if (alone && value.kind() == Token.Kind.STRING) {
      return Optional.of(new Constant(value.text(), true));
    }
    if (alone && (value.is("TRUE") || value.is("FALSE"))) {
      return Optional.of(new Constant(value.is("TRUE") ? "1" : "0", false));
    }
    boolean negative = literal.size() == 2 && literal.get(0).is("-");
    return (alone || negative)
            && value.kind() == Token.Kind.NUMBER
            && value.text().matches("\\d{1,18}")
        ? Optional.of(
            new Constant(
                Long.toString(Long.parseLong((negative ? "-" : "") + value.text())), false))
        : Optional.empty();
  }

  /** Whether it only asks which text a name equals. An ENUM is its label then, and no number. */
  public static boolean comparesOnlyText(SqlExpression condition) {
    return TEXT_COMPARISON
        .matcher(
            condition.tokens().stream()
                .map(
                    token ->
                        token.kind() == Token.Kind.NAME
                            ? "c"
                            : token.kind() == Token.Kind.STRING ? "s" : token.text())
                .collect(joining()))
        .matches();
  }

  public static boolean mayChooseCollation(SqlExpression condition) {
    return condition.tokens().stream()
        .anyMatch(token -> Stream.of("BINARY", "COLLATE", "CAST", "CONVERT").anyMatch(token::is));
  }
}
