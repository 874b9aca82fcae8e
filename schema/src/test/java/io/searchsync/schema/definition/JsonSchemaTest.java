package io.searchsync.schema.definition;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.searchsync.schema.InvalidDefinitionException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The JSON Schema for editors stays in step with the parser. */
class JsonSchemaTest {
  private static final JsonNode JSON =
      JsonMapper.shared()
          .readTree(JsonSchemaTest.class.getResourceAsStream("/searchsync-definition.schema.json"));
  private static final Schema SCHEMA =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7).getSchema(JSON);

  private static JsonNode tree(String yaml) {
    YamlDocument document = new YamlDocument("example");
    return document.json(document.compose(yaml));
  }

  @Test
  void hasExactlyTheParsersKeys() {
    Map.of(
            "",
            DefinitionParser.KEYS,
            "/definitions/check",
            DefinitionParser.CHECK_KEYS,
            "/definitions/field",
            FieldParser.KEYS,
            "/definitions/through",
            JoinParser.THROUGH_KEYS,
            "/definitions/alias",
            Alias.KEYS)
        .forEach(
            (pointer, keys) ->
                assertThat(JSON.at(pointer + "/properties").propertyNames())
                    .containsExactlyInAnyOrderElementsOf(keys));
  }

  @ParameterizedTest(name = "example {index}")
  @MethodSource("io.searchsync.schema.definition.Reference#examples")
  void acceptsTheReferencesExamples(String yaml) {
    assertThat(SCHEMA.validate(tree(yaml))).isEmpty();
    assertThat(SCHEMA.validate(DefinitionParser.parse("goods", "example", yaml).toJson()))
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{table: t}",
        "{table: t, fields: []}",
        "{table: t, fields: {a: {colum: b}}}",
        "{table: t, fields: [a], counter-delay: 5}"
      })
  void refusesWhatTheParserRefuses(String yaml) {
    assertThat(SCHEMA.validate(tree(yaml))).isNotEmpty();
    assertThatThrownBy(() -> DefinitionParser.parse("goods", "example", yaml))
        .isInstanceOf(InvalidDefinitionException.class);
  }
}
