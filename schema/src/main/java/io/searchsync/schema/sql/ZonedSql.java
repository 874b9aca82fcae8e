package io.searchsync.schema.sql;

import java.time.DateTimeException;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Writes an expression so that it gives, in a session on UTC, what it would give in a time zone.
 * The session itself stays on UTC, where each TIMESTAMP has a spelling of its own for ids and
 * joins.
 *
 * <p>An <em>instant</em> is a TIMESTAMP column, FROM_UNIXTIME, or a choice among such values. It is
 * moved to the zone's wall clock only where its digits matter, since a wall clock shows one hour a
 * year twice.
 */
public final class ZonedSql {
  /** Each conversion repeats its argument, so nested ones multiply. */
  private static final int MAX_WRITTEN_LENGTH = 1 << 20;

  private static final Pattern WITH_OFFSET =
      Pattern.compile(
          "(\\d{4}-\\d\\d-\\d\\d)[ T](\\d\\d:\\d\\d:\\d\\d)(\\.\\d{1,6}|)([-+]\\d\\d:\\d\\d)");
  private static final DateTimeFormatter SECONDS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

  private final List<Term> terms;
  private final UnaryOperator<String> names;
  private final ZoneId zone;
  private final boolean utc;
  private final Set<String> timestamps;
  private final Set<String> datetimes;
  private boolean needsZoneTables;

  /**
   * @param names gives the SQL for each name
   * @param timestamps those of the expression's {@link SqlExpression#names} that are TIMESTAMP
   * @param datetimes those that are DATETIME
   */
  public ZonedSql(
      SqlExpression expression,
      UnaryOperator<String> names,
      ZoneId zone,
      Set<String> timestamps,
      Set<String> datetimes) {
    this.terms = Term.group(expression.tokens());
    this.names = names;
    this.zone = zone;
    this.utc = zone.normalized().equals(ZoneOffset.UTC);
    this.timestamps = timestamps;
    this.datetimes = datetimes;
  }

  /** The expression's value. An instant stays in UTC, and any other time is on the zone's clock. */
  public String value() throws InvalidSqlException {
    return isInstant() ? inUtc() : write(() -> onWallClock(terms));
  }

  /** The date and time that the expression gives, in UTC. */
  public String inUtc() throws InvalidSqlException {
    return write(() -> inUtc(terms));
  }

  /** Whether every value is an instant. Under UTC none is, as none needs moving. */
  public boolean isInstant() {
    return isInstant(terms);
  }

  /** Whether some rows give an instant, and others a time on the zone's clock. */
  public boolean isMixed() {
    return mayBeInstant(terms) && !isInstant(terms);
  }

  /** Whether the SQL written so far leaves a CONVERT_TZ to MySQL, as its zones vary by row. */
  public boolean needsZoneTables() {
    return needsZoneTables;
  }

  /** SQL for a mixed value: in UTC with a Z after it, in the years that instants can have. */
  public static String marked(String value, String inUtc) {
    return "IF(YEAR(%1$s) BETWEEN 1969 AND %2$s, CONCAT(%3$s, 'Z'), %1$s)"
        .formatted(value, ZoneShift.LAST_YEAR, inUtc);
  }

  private List<Term> inUtc(List<Term> value) {
    if (!mayBeInstant(value)) {
      return utc || isNull(value)
          ? onWallClock(value)
          : List.of(Term.written(ZoneShift.toUtc(sql(onWallClock(value)), zone)));
    }
    Term term = value.get(0);
    return List.of(
        term.map(part -> isChosen(term, part) ? inUtc(part.terms()) : onWallClock(part.terms())));
  }

  private List<Term> onWallClock(List<Term> sequence) {
    var moved = new ArrayList<Term>();
    for (int i = 0; i < sequence.size(); i++) {
      List<Term> term = sequence.subList(i, i + 1);
      if (isInstant(term)) {
        moved.addAll(
            isTestedAlikeInEveryZone(sequence, i)
                ? inUtc(term)
                : List.of(Term.written("(" + ZoneShift.fromUtc(sql(inUtc(term)), zone) + ")")));
      } else if (term.get(0).last().kind() == Token.Kind.STRING) {
        moved.add(meetsTime(sequence, i) ? withoutOffset(term.get(0)) : term.get(0));
      } else {
        moved.add(call(term.get(0)));
      }
    }
    return moved;
  }

  private Term call(Term term) {
    int arguments = term.parts().size();
    if (term.opener().equals("CONVERT_TZ") && arguments == 3) {
      return converted(term);
    }
    if (term.opener().equals("UNIX_TIMESTAMP")
        || (term.opener().equals("ISNULL") && isInstant(term.argument(0)))) {
      return term.map(part -> inUtc(part.terms()));
    }
    Term moved = term.map(part -> onWallClock(part.terms()));
    if (term.opener().equals("FROM_UNIXTIME") && arguments == 2 && !utc) {
      String instant = "FROM_UNIXTIME(" + sql(moved.argument(0)) + ")";
      return Term.written(
          "DATE_FORMAT(%s, %s)"
              .formatted(ZoneShift.fromUtc(instant, zone), sql(moved.argument(1))));
    }
    return moved;
  }

  private Term converted(Term call) {
    if (!isText(call.argument(1)) || !isText(call.argument(2))) {
      needsZoneTables = true;
      return call.map(part -> onWallClock(part.terms()));
    }
    ZoneId from = zone(call.argument(1));
    List<Term> time = call.argument(0);
    String inUtc =
        from.equals(zone) ? sql(inUtc(time)) : ZoneShift.toUtc(sql(onWallClock(time)), from);
    // The sum makes NULL of a zero date, as CONVERT_TZ does.
    return Term.written(
        "(" + ZoneShift.fromUtc(inUtc, zone(call.argument(2))) + " + INTERVAL 0 SECOND)");
  }

  /** As MySQL spells zones: names in any letter case, and hours with one digit or two. */
  private static ZoneId zone(List<Term> text) {
    String name = text.get(0).last().text();
    try {
      return name.startsWith("+") || name.startsWith("-")
          ? ZoneOffset.of(name.replaceFirst("^(.)(\\d:)", "$10$2"))
          : ZoneId.of(
              ZoneId.getAvailableZoneIds().stream()
                  .filter(name::equalsIgnoreCase)
                  .findFirst()
                  .orElseThrow(() -> new DateTimeException(name)));
    } catch (DateTimeException e) {
      throw new Unwritable(
          "CONVERT_TZ does not know the zone '%s'. Write a name such as 'Asia/Shanghai', or an offset such as '+08:00'."
              .formatted(name));
    }
  }

  /** MySQL would move a literal with an offset to the session's clock. */
  private Term withoutOffset(Term literal) {
    Matcher time = WITH_OFFSET.matcher(literal.last().text());
    if (utc || !time.matches()) {
      return literal;
    }
    try {
      var instant = OffsetDateTime.parse(time.replaceFirst("$1T$2$4"));
      String fraction = literal.last().text().substring(19, literal.last().text().length() - 6);
      return new Term(
          List.of(),
          new Token(Token.Kind.STRING, SECONDS.format(instant.atZoneSameInstant(zone)) + fraction));
    } catch (DateTimeException e) {
      return literal; // No time at all, to MySQL either.
    }
  }

  /** Whether a literal is taken as a time, and not compared with a column of text. */
  private boolean meetsTime(List<Term> sequence, int at) {
    Predicate<Term> otherColumn =
        term ->
            term.last().kind() == Token.Kind.NAME
                && !timestamps.contains(term.last().text())
                && !datetimes.contains(term.last().text());
    return !(timestamps.isEmpty() && datetimes.isEmpty())
        && !(is(sequence, at - 1, ZonedSql::compares) && is(sequence, at - 2, otherColumn))
        && !(is(sequence, at + 1, ZonedSql::compares) && is(sequence, at + 2, otherColumn));
  }

  /** True in {@code a IS NULL}, and where an instant is compared with another or with zero. */
  private boolean isTestedAlikeInEveryZone(List<Term> sequence, int at) {
    return (isEdge(sequence, at - 1) && is(sequence, at + 1, term -> term.isOneOf("IS")))
        || comparesInstants(sequence, at + 1)
        || comparesInstants(sequence, at - 1);
  }

  private boolean comparesInstants(List<Term> sequence, int operator) {
    Predicate<Term> zoneless =
        term ->
            isInstant(List.of(term))
                || (isLiteral(term) && term.last().text().matches("0[-0 :.]*"));
    return is(sequence, operator, ZonedSql::compares)
        && is(sequence, operator - 1, zoneless)
        && is(sequence, operator + 1, zoneless)
        && isEdge(sequence, operator - 2)
        && isEdge(sequence, operator + 2);
  }

  private static boolean isEdge(List<Term> sequence, int at) {
    return !is(sequence, at, term -> !term.isOneOf("AND", "&&", "OR", "XOR", "NOT"));
  }

  private static boolean compares(Term term) {
    return term.isOneOf("=", "<=>", "<>", "!=", "<", "<=", ">", ">=");
  }

  private static boolean is(List<Term> sequence, int at, Predicate<Term> test) {
    return at >= 0 && at < sequence.size() && test.test(sequence.get(at));
  }

  private boolean isInstant(List<Term> value) {
    return mayBeInstant(value)
        && choices(value.get(0)).stream().allMatch(choice -> isNull(choice) || isInstant(choice));
  }

  private boolean mayBeInstant(List<Term> value) {
    if (utc || value.size() != 1) {
      return false;
    }
    Term term = value.get(0);
    return (term.last().kind() == Token.Kind.NAME && timestamps.contains(term.last().text()))
        || (term.opener().equals("FROM_UNIXTIME") && term.parts().size() == 1)
        || choices(term).stream().anyMatch(this::mayBeInstant);
  }

  /** The values of which the term gives one unchanged. */
  private static List<List<Term>> choices(Term term) {
    return term.parts().stream()
        .filter(part -> isChosen(term, part))
        .map(Term.Part::terms)
        .toList();
  }

  private static boolean isChosen(Term term, Term.Part part) {
    Token lead = part.lead().get(0);
    return switch (term.opener()) {
      case "COALESCE", "IFNULL", "NULLIF", "GREATEST", "LEAST" -> true;
      case "(" -> term.parts().size() == 1;
      case "IF" -> lead.is(",");
      case "CASE" -> lead.is("THEN") || lead.is("ELSE");
      default -> false;
    };
  }

  private static boolean isNull(List<Term> value) {
    return value.size() == 1 && value.get(0).isOneOf("NULL");
  }

  private static boolean isText(List<Term> value) {
    return value.size() == 1 && value.get(0).last().kind() == Token.Kind.STRING;
  }

  private static boolean isLiteral(Term term) {
    return term.last().kind() == Token.Kind.STRING || term.last().kind() == Token.Kind.NUMBER;
  }

  private String sql(List<Term> value) {
    String sql = new SqlExpression(Term.tokens(value)).render(names);
    if (sql.length() > MAX_WRITTEN_LENGTH) {
      throw new Unwritable(
          "It converts between time zones too often. Move a part of it to a generated column.");
    }
    return sql;
  }

  private String write(Supplier<List<Term>> rewrite) throws InvalidSqlException {
    try {
      return sql(rewrite.get());
    } catch (Unwritable e) {
      throw new InvalidSqlException(String.valueOf(e.getMessage()));
    }
  }

  /** Leaves the walk of the terms, which runs in lambdas. */
  private static final class Unwritable extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Unwritable(String message) {
      super(message, null, false, false);
    }
  }
}
