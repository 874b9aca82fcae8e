package io.searchsync.index;

import io.searchsync.base.Json;
import io.searchsync.schema.definition.Alias;
import io.searchsync.search.AliasActions;
import io.searchsync.search.PhysicalIndex;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Works out the one call that gives a generation every alias that searches come by. */
final class AliasMove {
  private final String name;
  private final PhysicalIndex target;
  private final ObjectNode wanted;
  private final Set<String> declared = new HashSet<>();
  private final Set<String> withdrawn = new TreeSet<>();
  private final List<PhysicalIndex> others = new ArrayList<>();
  private final List<PhysicalIndex> foreign = new ArrayList<>();

  /**
   * Where several indices have an alias, the filter and routing of the one named last hold.
   *
   * @param name of the index, which is its own alias
   * @param heldBack aliases that the target gets unless an index has them in another form
   */
  AliasMove(String name, PhysicalIndex target, ObjectNode heldBack) {
    this.name = name;
    this.target = target;
    wanted = Json.object().set(name, Json.object()).setAll(heldBack).setAll(target.aliases());
  }

  /** A generation that gives up all its aliases. */
  void takeAllOf(PhysicalIndex generation) {
    wanted.setAll(generation.aliases());
    passOver(generation);
  }

  /** A generation that keeps those of its aliases that do not lead to the target. */
  void passOver(PhysicalIndex generation) {
    if (!generation.name().equals(target.name())) {
      others.add(generation);
    }
  }

  /** Someone else's index gives up the name. If that is its own, it goes, and its aliases move. */
  void takeNameOf(PhysicalIndex theirs) {
    wanted.setAll(
        theirs.name().equals(name) ? theirs.aliases() : theirs.aliases().deepCopy().retain(name));
    foreign.add(theirs);
  }

  /**
   * Comes last, since a definition's word on an alias is final.
   *
   * @param before the aliases of the definitions that searches have come by so far
   * @param fromTemplates those that the target got without any definition, and so keeps
   */
  void declare(List<Alias> aliases, Stream<Alias> before, JsonNode fromTemplates) {
    before.map(Alias::name).forEach(withdrawn::add);
    withdrawn.removeAll(fromTemplates.propertyNames());
    wanted.remove(withdrawn);
    for (Alias alias : aliases) {
      // From text, since a number equals only one of its own class.
      wanted.set(alias.name(), Json.object(alias.properties().toString()));
      declared.add(alias.name());
      withdrawn.remove(alias.name());
    }
  }

  PhysicalIndex target() {
    return target;
  }

  /** The other generations that a wildcard would find. */
  List<String> toHide() {
    return others.stream().filter(other -> !other.hidden()).map(PhysicalIndex::name).toList();
  }

  /** None if all is in place. */
  AliasActions actions() {
    var actions = new AliasActions();
    for (PhysicalIndex theirs : foreign) {
      if (theirs.name().equals(name)) {
        actions.removeIndex(name);
      } else {
        theirs.aliases().propertyNames().stream()
            .filter(alias -> alias.equals(name) || declared.contains(alias))
            .forEach(alias -> actions.remove(theirs.name(), alias));
      }
    }
    for (PhysicalIndex other : others) {
      other.aliases().propertyNames().stream()
          .filter(alias -> wanted.has(alias) || withdrawn.contains(alias))
          .forEach(alias -> actions.remove(other.name(), alias));
    }
    withdrawn.stream()
        .filter(target.aliases()::has)
        .forEach(alias -> actions.remove(target.name(), alias));
    wanted.forEachEntry(
        (alias, properties) -> {
          if (!properties.equals(target.aliases().get(alias))) {
            actions.add(target.name(), alias, properties);
          }
        });
    return actions;
  }
}
