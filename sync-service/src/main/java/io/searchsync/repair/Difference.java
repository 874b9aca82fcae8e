package io.searchsync.repair;

import io.searchsync.base.Json;
import io.searchsync.schema.read.Document;
import io.searchsync.search.SearchSide;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One field that differs between MySQL's document and the index's.
 *
 * @param field a path such as {@code skus[2].stock}
 * @param mysql null, and left out of JSON, if that side lacks the field; as is {@code index}
 */
@com.fasterxml.jackson.annotation.JsonInclude(
    com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL)
public record Difference(String field, @Nullable JsonNode mysql, @Nullable JsonNode index) {
  private static final int MOST = 100;

  /** The first differences in routing and content. */
  static List<Difference> between(Document wanted, SearchSide.Stored stored) {
    var found = new ArrayList<Difference>();
    if (!Objects.equals(wanted.placement().routing(), stored.copy().routing())) {
      found.add(
          new Difference(
              "_routing",
              Json.MAPPER.valueToTree(wanted.placement().routing()),
              Json.MAPPER.valueToTree(stored.copy().routing())));
    }
    compare("", wanted.source(), stored.source(), found);
    return found;
  }

  private static void compare(
      String path, @Nullable JsonNode mysql, @Nullable JsonNode index, List<Difference> found) {
    if (found.size() >= MOST) {
      return;
    }
    if (mysql == null || index == null) {
      found.add(new Difference(path, mysql, index));
    } else if (mysql.isObject() && index.isObject()) {
      var names = new LinkedHashSet<>(mysql.propertyNames());
      names.addAll(index.propertyNames());
      names.forEach(
          name ->
              compare(
                  path.isEmpty() ? name : path + "." + name,
                  mysql.get(name),
                  index.get(name),
                  found));
    } else if (mysql.isArray() && index.isArray()) {
      for (int i = 0; i < Math.max(mysql.size(), index.size()); i++) {
        compare(path + "[" + i + "]", mysql.get(i), index.get(i), found);
      }
    } else if (!same(mysql, index)) {
      found.add(new Difference(path, mysql, index));
    }
  }

  /** The server rewrites fractions through a double when it drops the hidden fields. */
  private static boolean same(JsonNode mysql, JsonNode index) {
    if (mysql.isIntegralNumber() && index.isIntegralNumber()) {
      return mysql.bigIntegerValue().equals(index.bigIntegerValue());
    }
    return (mysql.isNumber() && index.isNumber())
        ? mysql.doubleValue() == index.doubleValue()
        : mysql.equals(index);
  }
}
