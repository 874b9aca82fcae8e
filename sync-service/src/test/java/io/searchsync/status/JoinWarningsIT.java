package io.searchsync.status;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.scenario.Scenario;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class JoinWarningsIT {
  @AutoClose private final Scenario shop = new Scenario();

  @Test
  void aJoinWithoutAnIndexIsNamedUntilItsCureIsRun() {
    shop.sql(
        """
        CREATE TABLE $brands (id INT PRIMARY KEY, name VARCHAR(20));
        CREATE TABLE $goods (id INT PRIMARY KEY, brand_id INT)""");
    String definition =
        "{table: $goods, fields: {brand: {one: $brands, join: {brand_id: id}, value: name}}}";
    String cure = shop.expand("$goods` ADD INDEX (`brand_id`);");

    var plan = shop.admin().sendDefinition(shop.index, "?dryRun=true", shop.expand(definition));
    assertThat(plan.json().at("/warnings/0").asString("")).endsWith(cure);

    shop.define(definition);
    shop.service.await("a warning", () -> !shop.status().path("warnings").isEmpty());
    String warning = shop.status().at("/warnings/0").asString();
    assertThat(warning).endsWith(cure);
    assertThat(shop.service.log()).containsOnlyOnce(cure);

    shop.sql(warning.substring(warning.indexOf("ALTER TABLE")));
    shop.service.await("the warning to go", () -> shop.status().path("warnings").isEmpty());
  }
}
