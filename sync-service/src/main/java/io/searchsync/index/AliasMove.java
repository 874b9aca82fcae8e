package io.searchsync.index;

import io.searchsync.base.Json;
import io.searchsync.search.AliasActions;
import io.searchsync.search.PhysicalIndex;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** Works out the one call that gives a generation every alias that searches come by. */
final class AliasMove {
  private final String name;
  private final PhysicalIndex target;
  private final ObjectNode wanted;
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
        actions.remove(theirs.name(), name);
      }
    }
    for (PhysicalIndex other : others) {
      other.aliases().propertyNames().stream()
          .filter(wanted::has)
          .forEach(alias -> actions.remove(other.name(), alias));
    }
    wanted.forEachEntry(
        (alias, properties) -> {
          if (!properties.equals(target.aliases().get(alias))) {
            actions.add(target.name(), alias, properties);
          }
        });
    return actions;
  }
}
