package io.searchsync.search;

import io.searchsync.base.Failures;
import io.searchsync.base.Json;
import java.util.Set;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Changes to aliases, which the cluster makes all at once or not at all. */
public final class AliasActions {
  /** The account may not manage one of the aliases. */
  public static final class Forbidden extends Failures.Explained {
    private Forbidden(Set<String> aliases, SearchException cause) {
      super(
          "Elasticsearch: the account may not move all of the aliases %s from one generation to another. Give it the privilege manage on those names too."
              .formatted(Failures.printable(String.join(", ", aliases))),
          cause);
    }
  }

  private final ArrayNode actions = Json.MAPPER.createArrayNode();

  /**
   * @param properties its filter, routing and flags, as the cluster shows them
   */
  public AliasActions add(String index, String alias, JsonNode properties) {
    actions
        .addObject()
        .putObject("add")
        .setAll((ObjectNode) properties)
        .put("index", index)
        .put("alias", alias);
    return this;
  }

  public void remove(String index, String alias) {
    actions.addObject().putObject("remove").put("index", index).put("alias", alias);
  }

  public void removeIndex(String index) {
    actions.addObject().putObject("remove_index").put("index", index);
  }

  public boolean isEmpty() {
    return actions.isEmpty();
  }

  public JsonNode toJson() {
    return Json.object().set("actions", actions);
  }

  public void send(SearchCluster cluster) {
    if (isEmpty()) {
      return;
    }
    try {
      cluster.call("POST", "/_aliases", toJson());
    } catch (SearchException e) {
      if (e.status() == 403 && e.type().equals("security_exception")) {
        var named = new TreeSet<String>();
        actions.forEach(
            action ->
                action.forEach(
                    one -> one.optional("alias").ifPresent(alias -> named.add(alias.asString()))));
        throw new Forbidden(named, e);
      }
      boolean removedAlready =
          e.type().equals("aliases_not_found_exception")
              && actions.valueStream().allMatch(action -> action.has("remove"));
      if (!removedAlready) {
        throw e;
      }
    }
  }
}
