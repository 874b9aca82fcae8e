package io.searchsync.schema.definition;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.searchsync.schema.InvalidDefinitionException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.node.JsonNodeFactory;

class DefinitionParserTest {
  private static Definition parse(String yaml) {
    return DefinitionParser.parse("goods", "goods.yml", yaml);
  }

  private static String withWhere(String sql) {
    return "table: t\nfields: [a]\nwhere: " + JsonNodeFactory.instance.stringNode(sql);
  }

  @Test
  void pastedSpaceIsNamedOnItsOwnLineAndKeptInsideAValue() {
    assertThatThrownBy(() -> parse("table:\u00a0goods\nfields: [a]"))
        .hasMessageContainingAll("goods.yml:1: ", "no-break");
    assertThat(
            parse("table: t\nfields: [a]\nsettings:\n  note: a\u00a0b")
                .settings()
                .path("note")
                .asString())
        .isEqualTo("a\u00a0b");
  }

  @Test
  void everyProblemIsToldAtOnceWithItsLine() {
    assertThatThrownBy(
            () ->
                parse(
                    """
        tabel: goods
        counter-delay: 5
        fields:
          title: {maping: {type: text}}
          title:
          code: sku_code
          _id:
          a: {one: brands, limit: 1, value: name}
          b: {many: skus}
          c: {many: skus, aggregate: MEDIAN(x)}
          c.d: {counter: yes}
        checks: [{min-hits: 1}]
        """))
        .isInstanceOfSatisfying(
            InvalidDefinitionException.class,
            e ->
                assertThat(e.getMessage())
                    .containsSubsequence(
                        "goods.yml:1: Unknown key 'tabel'. Did you mean 'table'?",
                        "goods.yml:2: `counter-delay`",
                        "goods.yml:4:",
                        "Did you mean 'mapping'?",
                        "goods.yml:5: 'title' is given twice; the first is at goods.yml:4",
                        "goods.yml:6:",
                        "{column: sku_code}",
                        "goods.yml:7:",
                        "reserved",
                        "goods.yml:8: `limit` needs `many`",
                        "goods.yml:9:",
                        "exactly one of",
                        "goods.yml:10:",
                        "COUNT, SUM",
                        "goods.yml:11:",
                        "part of the field 'c'",
                        "true or false",
                        "goods.yml:12: `query` is missing")
                    .hasLineCount(12));
  }

  @Test
  void meaningIgnoresHowTheFileWasWritten() {
    Definition plain =
        parse(
            "table: goods\nwhere: price>0 and x like 'A'\nsettings: {a: 1, b: 2}\nfields: [id, title]");
    Definition saved =
        parse(
            "\uFEFF# Goods\r\nfields:\r\n  title: {column: TITLE}\r\n  id:\r\nsettings: {b: 2, a: 1}\r\ncounter-delay: 5000ms\r\nwhere: '`Price` > 0 AND x LIKE \"A\"'\r\ntable: goods\r\n");
    Definition resharded = parse(plain.yaml().replace("a: 1", "a: 3"));

    assertThat(saved.meaning()).isEqualTo(plain.meaning());
    assertThat(resharded.meaning()).isNotEqualTo(plain.meaning());
    assertThat(resharded.shape()).isEqualTo(plain.shape());
    assertThat(parse(plain.yaml().replace("'A'", "'a'")).shape()).isNotEqualTo(plain.shape());
  }

  @Test
  void wordsThatYamlOnceReadAsOtherTypesStayText() {
    Definition definition =
        parse(
            "table: no\nfields: {on: , null: , 010: }\nsettings: {stopwords: [no, on, 010, 1e3, true]}");

    assertThat(definition.fields())
        .extracting(FieldSpec::name)
        .containsExactly("010", "null", "on");
    assertThat(definition.settings())
        .hasToString("{\"stopwords\":[\"no\",\"on\",\"010\",1000.0,true]}");
  }

  static Stream<Arguments> badFiles() {
    String bomb =
        "a0: &a0 [x, x]\n"
            + IntStream.range(1, 40)
                .mapToObj(i -> "a%d: &a%1$d [*a%d, *a%2$d]\n".formatted(i, i - 1))
                .collect(joining());
    return Stream.of(
        Arguments.of("is empty", "# nothing"),
        Arguments.of("must be a map", "- a"),
        Arguments.of("goods.yml:2: This is not valid YAML", "table: t\n\tfields: [a]"),
        Arguments.of("single document", "table: t\n---\ntable: u"),
        Arguments.of("UTF-16", "t\0a\0"),
        Arguments.of("larger than", "#".repeat(DefinitionParser.MAX_BYTES + 1)),
        Arguments.of("Nesting Depth", "[".repeat(10_000)),
        Arguments.of("Aliases expand", bomb),
        Arguments.of("Aliases expand", "fields: &f {a: {fields: *f}}"),
        Arguments.of("as a tag", "table: t\nfields: [a]\nwhere: !deleted"),
        Arguments.of("Global tag", "table: !!java.io.File x"),
        Arguments.of(
            "nest at most 10",
            "table: t\nfields: " + "{a: {one: t, fields: ".repeat(11) + "[a]" + "}}".repeat(11)),
        Arguments.of(
            "at most 2000 fields",
            "table: t\nfields: " + IntStream.range(0, 2001).boxed().toList()));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("badFiles")
  void badFileIsRefusedWithItsCause(String cause, String yaml) {
    assertThatThrownBy(() -> parse(yaml))
        .isInstanceOf(InvalidDefinitionException.class)
        .hasMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '~',
      textBlock =
          """
      a > NOW() => NOW() is not allowed
      a > current_timestamp => CURRENT_TIMESTAMP() is not allowed
      a > UNIX_TIMESTAMP() => UNIX_TIMESTAMP() is not allowed
      LOAD_FILE ('x') => LOAD_FILE() is not allowed
      COALESE(a, 1) => Did you mean 'COALESCE'?
      SUM(a) > 1 => SUM() is not allowed
      `f`(a) => '(' is not expected
      a > NOW() => compare it with `now`
      MIN(a) > 1 => an `aggregate`
      RAND() > 1 => Store the value in a column
      NOT EXISTS (SELECT 1 FROM bans b WHERE b.id = goods.id) => aggregate: COUNT(*)
      a IN (SELECT 1) => subquery
      a IN (TABLE t) => subquery
      a = 1 /*!50000 OR 1 */ => comments
      a = 1 -- x => comments
      a = @x => variables
      a = ? => parameters
      a = 1; DROP TABLE t => ';'
      other. a = 1 => a name must follow the dot
      a) OR (1 => ')' is not expected
      a, b => ',' is not expected
      a = 'x\\' => never closed
      a = 1 INTO OUTFILE 'x' => 'INTO' is not expected
      a = 1 FOR UPDATE => SQL expression
      a AS CHAR => SQL expression
      a = = 1 => SQL expression
      a || b => SQL mode
      (((((((((((((((((a))))))))))))))))) => deeper than 16
      """)
  void sqlThatNoChangeCouldTrackIsRefused(String sql, String cause) {
    assertThatThrownBy(() -> parse(withWhere(sql)))
        .isInstanceOf(InvalidDefinitionException.class)
        .hasMessageStartingWith("goods.yml:3: In `where`")
        .hasMessageContaining(cause);
  }

  @Test
  @Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void sqlAtItsLimitsIsStillParsed() {
    for (String open :
        List.of("(", "IF(a > 1, 2, ", "CONCAT(a, ", "(a = 1 AND ", "(CASE WHEN a THEN ")) {
      String close = open.contains("CASE") ? " END)" : ")";
      assertThat(parse(withWhere(open.repeat(16) + "a" + close.repeat(16))).source().where())
          .isNotNull();
      assertThatThrownBy(() -> parse(withWhere(open.repeat(16) + "a = = 1" + close.repeat(16))))
          .isInstanceOf(InvalidDefinitionException.class);
    }
    assertThat(parse(withWhere("a+".repeat(4000) + "a")).source().where()).isNotNull();
    assertThatThrownBy(
            () -> parse(withWhere("CASE WHEN ".repeat(400) + "a" + " THEN 1 END".repeat(300))))
        .hasMessageContaining("deeper than 16");
  }

  @Test
  void indexNameMustSuitAliasTopicAndUrl() {
    assertThatThrownBy(() -> DefinitionParser.parse("Goods*", "x.yml", "{table: t, fields: [a]}"))
        .hasMessageContaining("cannot name an index");
  }

  @Provide
  Arbitrary<String> sqlSoup() {
    return Arbitraries.of(
            "a",
            "`b c`",
            "1",
            "'x\\''",
            "(",
            ")",
            ",",
            "+",
            "-",
            "=",
            "!",
            "NOT",
            "AND",
            "IN",
            "IS",
            "NULL",
            "IF",
            "CASE",
            "WHEN",
            "THEN",
            "END",
            "INTERVAL",
            "DAY",
            "->",
            "*",
            "/",
            "AS",
            "CAST")
        .list()
        .ofMinSize(1)
        .ofMaxSize(7)
        .map(words -> withWhere(String.join(" ", words)));
  }

  @Provide
  Arbitrary<String> damagedFiles() {
    String good =
        "table: t\nfields:\n  a: {sql: b + 1, mapping: {type: long}}\n  c:\n    many: u\n    through: {table: l, join: {a: b}}\n    order-by: x DESC\n    fields: [x, y]\nchecks: [{query: {a: 1}}]";
    return Arbitraries.integers()
        .between(0, good.length() - 1)
        .flatMap(
            at ->
                Arbitraries.strings()
                    .withChars(":{}[]-&*!|>'\"`#?,.\n a")
                    .ofMaxLength(2)
                    .map(damage -> good.substring(0, at) + damage + good.substring(at + 1)));
  }

  @Property(seed = "1", tries = 2000)
  void anySqlIsReadOrRefusedCleanly(@ForAll("sqlSoup") String yaml) {
    readOrRefused(yaml);
  }

  @Property(seed = "2", tries = 2000)
  void anyFileIsReadOrRefusedCleanly(@ForAll("damagedFiles") String yaml) {
    readOrRefused(yaml);
  }

  private static void readOrRefused(String yaml) {
    Definition definition;
    try {
      definition = parse(yaml);
    } catch (InvalidDefinitionException e) {
      assertThat(e.problems())
          .isNotEmpty()
          .allMatch(problem -> problem.place().startsWith("goods.yml"));
      return;
    }
    assertThat(parse(definition.meaning()).meaning()).isEqualTo(definition.meaning());
  }
}
