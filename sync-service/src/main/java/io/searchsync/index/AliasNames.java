package io.searchsync.index;

import static java.util.stream.Collectors.toSet;

import io.searchsync.config.BadInputException;
import io.searchsync.control.ControlSchema;
import io.searchsync.control.Indices;
import io.searchsync.schema.definition.Alias;
import io.searchsync.schema.definition.Definition;
import io.searchsync.search.PhysicalIndex;
import io.searchsync.search.PhysicalIndices;
import io.searchsync.search.SearchException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Finds the aliases that a definition may not have. */
@Component
class AliasNames {
  private final ControlSchema control;
  private final Indices indices;
  private final PhysicalIndices physical;

  AliasNames(ControlSchema control, Indices indices, PhysicalIndices physical) {
    this.control = control;
    this.indices = indices;
    this.physical = physical;
  }

  /** Of names that would lead searches to a definition's documents and to unrelated ones too. */
  List<String> problems(Definition definition) {
    var problems = new ArrayList<String>();
    indices.currentGenerations().stream()
        .filter(
            other ->
                !other.index().equals(definition.name())
                    && other.definition().aliases().stream()
                        .anyMatch(alias -> alias.name().equals(definition.name())))
        .findFirst()
        .ifPresent(
            other ->
                problems.add(
                    "%s: index %s has the alias %s. Choose another name, or take it out of that definition."
                        .formatted(definition.file(), other.index(), definition.name())));
    for (Alias alias : definition.aliases()) {
      List<String> others =
          indices.find(alias.name()).isPresent()
              ? List.of("an index of that name")
              : strangers(definition, alias);
      if (!others.isEmpty()) {
        problems.add(
            "%s: the name %s is in use for %s. Choose another alias, or remove it there."
                .formatted(alias.place(), alias.name(), String.join(", ", others)));
      }
    }
    return problems;
  }

  /** The indices with that alias that are neither this installation's nor about to give it up. */
  private List<String> strangers(Definition definition, Alias alias) {
    try {
      List<PhysicalIndex> own = physical.searchedBy(definition.name());
      // An installation that is being taken back does not have its name yet.
      Set<String> installations =
          Stream.concat(
                  Stream.of(control.installation()),
                  own.stream().map(PhysicalIndex::installation).filter(name -> !name.isEmpty()))
              .collect(toSet());
      return physical.searchedBy(alias.name()).stream()
          .filter(
              holder ->
                  holder.name().equals(alias.name())
                      || !(installations.contains(holder.installation())
                          || own.stream().anyMatch(one -> one.name().equals(holder.name()))))
          .map(PhysicalIndex::name)
          .toList();
    } catch (SearchException e) {
      if (!e.lacksIndexPrivilege()) {
        throw e;
      }
      throw new BadInputException(
          "%s: the Elasticsearch account may not use the name %s. Give it the privilege manage on that name too."
              .formatted(alias.place(), alias.name()));
    }
  }
}
