package io.searchsync.index;

import io.searchsync.base.Json;
import io.searchsync.control.Generation;
import io.searchsync.schema.definition.Definition;
import io.searchsync.schema.document.DocumentModel;
import io.searchsync.search.Inherited;
import io.searchsync.search.PhysicalIndices;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The difference between a generation and what a definition would build. */
final class Changes {
  /**
   * Settings that an open index takes and that change no document. Any other builds a generation,
   * which is right for every setting and only slower.
   */
  private static final Pattern IN_PLACE =
      Pattern.compile(
          """
      index\\.(number_of_replicas | auto_expand_replicas | refresh_interval | gc_deletes | priority
        | max_\\w+ | mapping\\.\\w+\\.limit | query\\.default_field | highlight\\.max_analyzed_offset
        | search\\.idle\\.after | requests\\.cache\\.enable | unassigned\\.node_left\\.delayed_timeout
        | translog\\.(durability | flush_threshold_size)
        | (search\\.slowlog | indexing\\.slowlog | routing\\.allocation | merge\\.scheduler | merge\\.policy)\\..+)""",
          Pattern.COMMENTS);

  private final List<Plan.Change> all = new ArrayList<>();
  private final ObjectNode settings = Json.object();
  private final boolean sameShape;
  private final boolean sameMappings;
  private final boolean onlyRenamed;

  Changes(Generation generation, DocumentModel model) {
    Definition from = generation.definition();
    Definition to = model.definition();
    all.addAll(between("", from.toJson().without("settings"), to.toJson().without("settings")));
    boolean sameText = from.shape().equals(to.shape());
    sameShape = sameText && from.namedJoins().equals(to.namedJoins());
    if (sameText && !sameShape) {
      all.add(
          new Plan.Change(
              "joins that SQL names",
              Json.MAPPER.valueToTree(from.namedJoins().paths()),
              Json.MAPPER.valueToTree(to.namedJoins().paths())));
    }
    List<Plan.Change> ofMappings =
        generation.mappings() == null
            ? List.of()
            : MappingChanges.between(generation.mappings(), model.mappings());
    // Under another shape the mappings differ as a matter of course.
    if (sameShape) {
      all.addAll(ofMappings);
    }
    sameMappings = ofMappings.isEmpty();
    onlyRenamed = model.isRenamingOf(from);
    ObjectNode before = PhysicalIndices.settings(model, from);
    ObjectNode after = PhysicalIndices.settings(model, to);
    ObjectNode inherited = Inherited.parse(generation.inherited()).settings();
    for (String key : keys(before, after)) {
      if (!Objects.equals(text(before.get(key)), text(after.get(key)))) {
        settings.set(key, after.has(key) ? after.get(key) : inherited.get(key));
        all.add(
            new Plan.Change(
                key.replaceFirst("index", "settings"), before.get(key), after.get(key)));
      }
    }
  }

  List<Plan.Change> all() {
    return all;
  }

  /** The index settings that differ, under flat keys. Null brings back the cluster's default. */
  ObjectNode settings() {
    return settings;
  }

  /** Whether documents may come out otherwise. */
  boolean needsPass() {
    return !sameShape;
  }

  /** What it takes unless a change in place is asked for. */
  Plan.Action action() {
    if (!(sameShape || onlyRenamed)
        || !sameMappings
        || !settings.propertyNames().stream().allMatch(Changes::isInPlace)) {
      return Plan.Action.REINDEX;
    }
    return all.isEmpty() ? Plan.Action.NONE : Plan.Action.SETTINGS;
  }

  static boolean isInPlace(String setting) {
    return IN_PLACE.matcher(setting).matches();
  }

  /** The values that differ between two trees, each with its path under {@code path}. */
  static List<Plan.Change> between(String path, @Nullable JsonNode from, @Nullable JsonNode to) {
    if (from == null || to == null || !from.isObject() || !to.isObject()) {
      return Objects.equals(from, to) ? List.of() : List.of(new Plan.Change(path, from, to));
    }
    return keys(from, to).stream()
        .flatMap(
            key ->
                between(path.isEmpty() ? key : path + "." + key, from.get(key), to.get(key))
                    .stream())
        .toList();
  }

  static Set<String> keys(JsonNode one, JsonNode other) {
    var keys = new TreeSet<>(one.propertyNames());
    keys.addAll(other.propertyNames());
    return keys;
  }

  /** The cluster keeps settings as text, so 1 and "1" are the same. */
  private static @Nullable String text(@Nullable JsonNode value) {
    if (value == null || value.isNull()) {
      return null;
    }
    return value.isValueNode() ? value.asString() : value.toString();
  }
}
