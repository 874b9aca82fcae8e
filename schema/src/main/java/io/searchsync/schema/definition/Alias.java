package io.searchsync.schema.definition;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.Node;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * A further name for the index's documents, which moves with its own.
 *
 * @param properties its filter and routing, as the cluster shows them
 */
public record Alias(String name, ObjectNode properties, String place) {
  static final List<String> KEYS = List.of("filter", "routing", "index_routing", "search_routing");

  static List<Alias> parse(YamlDocument yaml, @Nullable Node node, String index) {
    var aliases = new ArrayList<Alias>();
    if (node != null) {
      yaml.entries(node, "`aliases`")
          .forEach(
              (name, entry) -> {
                String place = yaml.place(entry.getKeyNode());
                if (!DefinitionParser.isIndexName(name) || name.equals(index)) {
                  yaml.problem(
                      place,
                      "'%s' cannot name an alias. Use another name than the index's own, of %s"
                          .formatted(name, DefinitionParser.NAME_RULE));
                }
                aliases.add(
                    new Alias(
                        name,
                        properties(new Section(yaml, entry.getValueNode(), "An alias", KEYS)),
                        place));
              });
    }
    return List.copyOf(aliases);
  }

  private static ObjectNode properties(Section alias) {
    ObjectNode properties = JsonNodeFactory.instance.objectNode();
    ObjectNode filter = alias.object("filter");
    if (filter != null && !filter.isEmpty()) {
      properties.set("filter", filter);
    }
    for (String key : List.of("index_routing", "search_routing")) {
      Located<String> routing = alias.text(alias.has(key) ? key : "routing");
      if (routing != null) {
        properties.put(key, routing.value());
      }
    }
    return properties;
  }
}
