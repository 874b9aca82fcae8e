package io.searchsync.check;

import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.definition.FieldSpec;
import io.searchsync.schema.document.DocumentModel;
import io.searchsync.search.PhysicalIndices;
import io.searchsync.starter.SecretNames;
import io.searchsync.starter.TextUse;
import io.searchsync.trial.MappedField;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Mappings that cost the cluster more than they give. */
final class MappingAdvice {
  private static final long ROWS_PER_SHARD = 100_000;

  private MappingAdvice() {}

  static List<String> of(DocumentModel model, long rows) {
    var advice = new ArrayList<String>();
    for (MappedField field : MappedField.all(model.definition(), model)) {
      String words = ofField(field, model);
      if (words != null) {
        advice.add("%s: %s %s".formatted(field.spec().place(), field.path(), words));
      }
    }
    int shards =
        PhysicalIndices.settings(model.definition()).path("index.number_of_shards").asInt(1);
    if (shards > 3 && rows / shards < ROWS_PER_SHARD) {
      advice.add(
          String.format(
              Locale.ROOT,
              "Index %s has %d shards for about %,d rows, and each search asks them all. Lower number_of_shards, unless the table will grow.",
              model.definition().name(),
              shards,
              rows));
    }
    return advice;
  }

  private static @Nullable String ofField(MappedField field, DocumentModel model) {
    JsonNode mapping = field.mapping();
    if (mapping.path("fielddata").asBoolean(false)) {
      return "has fielddata, which holds every word on the cluster's heap. Sort and aggregate on a keyword subfield.";
    }
    if (mapping.path("type").asString("").equals("nested")
        && field.spec() instanceof FieldSpec.Joined node
        && (!node.givesArray() || node.fields().size() == 1)) {
      return "is nested, which costs a hidden document for each object, and helps only an array of objects with several fields. Remove its mapping.";
    }
    Column column = field.column(model);
    if (column == null) {
      return null;
    }
    if (SecretNames.matches(column.name())) {
      return "looks like a secret, and everyone who may search can read it. Remove the field if it is one.";
    }
    if (field.spec().mapping() != null || !mapping.has("fields")) {
      return null;
    }
    TextUse use = TextUse.of(field.table(model), column);
    String words =
        use == TextUse.IDENTIFIER
            ? "looks like an identifier, and is indexed twice, as words and whole. If exact matches are enough, add mapping: "
            : "is long text, and is indexed twice, as words and whole. Unless you sort or filter by all of it, add mapping: ";
    return use.mapping(column).map(better -> words + better + ".").orElse(null);
  }
}
