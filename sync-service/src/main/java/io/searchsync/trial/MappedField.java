package io.searchsync.trial;

import io.searchsync.base.Json;
import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.Table;
import io.searchsync.schema.definition.Definition;
import io.searchsync.schema.definition.FieldSpec;
import io.searchsync.schema.definition.Located;
import io.searchsync.schema.document.DocumentModel;
import io.searchsync.schema.sql.SqlExpression;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A field that documents show, at any depth.
 *
 * @param parentPath empty at the top of the document
 * @param rowPath that of the join whose rows it is read from; empty for the root's
 * @param mapping as the index gets it, or as written if the tables are unknown
 */
public record MappedField(FieldSpec spec, String parentPath, String rowPath, JsonNode mapping) {
  public static List<MappedField> all(Definition definition, @Nullable DocumentModel model) {
    return below(definition.fields(), "", "", model == null ? Json.object() : model.mappings())
        .toList();
  }

  public String path() {
    return parentPath.isEmpty() ? spec.name() : parentPath + "." + spec.name();
  }

  /** The table that its value is read from. */
  public Table table(DocumentModel model) {
    // A link table has the same path as the table that it leads to, and comes first.
    return model.watches().stream()
        .filter(watch -> watch.path().equals(innerRowPath()))
        .reduce((link, table) -> table)
        .orElseThrow()
        .table();
  }

  private String innerRowPath() {
    return spec instanceof FieldSpec.Joined ? path() : rowPath;
  }

  /** The column that its value is made of, if that is only one. */
  public @Nullable Column column(DocumentModel model) {
    Located<SqlExpression> value = value();
    return value == null || value.value().names().size() != 1
        ? null
        : table(model).column(value.value().names().get(0)).orElse(null);
  }

  public boolean isPlainColumn() {
    Located<SqlExpression> value = value();
    return value != null && value.value().isColumn();
  }

  private @Nullable Located<SqlExpression> value() {
    if (spec instanceof FieldSpec.Joined joined) {
      return joined.value();
    }
    return spec instanceof FieldSpec.Value value ? value.expression() : null;
  }

  private static Stream<MappedField> below(
      List<FieldSpec> specs, String parentPath, String rowPath, JsonNode parent) {
    return specs.stream()
        .filter(spec -> !spec.traits().hidden())
        .flatMap(
            spec -> {
              JsonNode bound = parent.path("properties").path(spec.name());
              var field =
                  new MappedField(
                      spec,
                      parentPath,
                      rowPath,
                      bound.isMissingNode() && spec.mapping() != null ? spec.mapping() : bound);
              return Stream.concat(
                  Stream.of(field),
                  below(spec.fields(), field.path(), field.innerRowPath(), bound));
            });
  }
}
