package io.searchsync.trial;

import io.searchsync.runtime.Json;
import io.searchsync.schema.definition.Definition;
import io.searchsync.schema.definition.FieldSpec;
import io.searchsync.schema.document.DocumentModel;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A field of a definition, at any depth.
 *
 * @param parentPath empty at the top of the document
 * @param mapping as the index gets it, or as written if the tables are unknown
 */
public record MappedField(FieldSpec spec, String parentPath, JsonNode mapping) {
  public static List<MappedField> all(Definition definition, @Nullable DocumentModel model) {
    return below(definition.fields(), "", model == null ? Json.object() : model.mappings())
        .toList();
  }

  public String path() {
    return parentPath.isEmpty() ? spec.name() : parentPath + "." + spec.name();
  }

  private static Stream<MappedField> below(
      List<FieldSpec> specs, String parentPath, JsonNode parent) {
    return specs.stream()
        .flatMap(
            spec -> {
              JsonNode bound = parent.path("properties").path(spec.name());
              var field =
                  new MappedField(
                      spec,
                      parentPath,
                      bound.isMissingNode() && spec.mapping() != null ? spec.mapping() : bound);
              return Stream.concat(
                  Stream.of(field),
                  spec instanceof FieldSpec.Joined node
                      ? below(node.fields(), field.path(), bound)
                      : Stream.empty());
            });
  }
}
