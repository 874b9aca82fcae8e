package io.searchsync.schema.sql;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One token, or a whole call, parenthesis or CASE. Operators are terms too, so a list of terms
 * keeps the order that gives MySQL's precedence.
 *
 * @param parts the arguments or clauses; empty for one token
 * @param last the one token, or the closing one
 */
record Term(List<Part> parts, Token last) {
  /** An argument or a clause, after the tokens that lead to it, such as a comma or THEN. */
  record Part(List<Token> lead, List<Term> terms) {}

  /** Groups tokens that have passed the check of their grammar. */
  static List<Term> group(List<Token> tokens) {
    return untilSeparator(new ArrayDeque<>(tokens));
  }

  /** SQL that is ready for MySQL. */
  static Term written(String sql) {
    return new Term(List.of(), new Token(Token.Kind.WRITTEN, sql));
  }

  /** The function's name, CASE or "("; empty for one token. */
  String opener() {
    return parts.isEmpty() ? "" : parts.get(0).lead().get(0).text();
  }

  boolean isOneOf(String... syntax) {
    return parts.isEmpty() && Stream.of(syntax).anyMatch(last::is);
  }

  List<Term> argument(int index) {
    return parts.get(index).terms();
  }

  Term map(Function<Part, List<Term>> change) {
    return new Term(
        parts.stream().map(part -> new Part(part.lead(), change.apply(part))).toList(), last);
  }

  static List<Token> tokens(List<Term> terms) {
    var tokens = new ArrayList<Token>();
    for (Term term : terms) {
      for (Part part : term.parts) {
        tokens.addAll(part.lead());
        tokens.addAll(tokens(part.terms()));
      }
      tokens.add(term.last);
    }
    return tokens;
  }

  private static List<Term> untilSeparator(Deque<Token> rest) {
    var terms = new ArrayList<Term>();
    while (!rest.isEmpty() && !separates(rest.element()) && !closes(rest.element())) {
      Token token = rest.remove();
      if (token.kind() == Token.Kind.WORD
          && Vocabulary.FUNCTIONS.contains(token.text())
          && !rest.isEmpty()
          && rest.element().is("(")) {
        terms.add(enclosed(List.of(token, rest.remove()), rest));
      } else if (token.is("(") || token.is("CASE")) {
        terms.add(enclosed(List.of(token), rest));
      } else {
        terms.add(new Term(List.of(), token));
      }
    }
    return terms;
  }

  private static Term enclosed(List<Token> opening, Deque<Token> rest) {
    var parts = new ArrayList<>(List.of(new Part(opening, untilSeparator(rest))));
    while (separates(rest.element())) {
      parts.add(new Part(List.of(rest.remove()), untilSeparator(rest)));
    }
    return new Term(parts, rest.remove());
  }

  private static boolean separates(Token token) {
    return Stream.of(",", "WHEN", "THEN", "ELSE").anyMatch(token::is);
  }

  private static boolean closes(Token token) {
    return token.is(")") || token.is("END");
  }
}
