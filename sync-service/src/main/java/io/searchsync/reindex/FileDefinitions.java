package io.searchsync.reindex;

import io.searchsync.control.Indices;
import io.searchsync.runtime.Hashes;
import io.searchsync.schema.definition.Definition;
import java.util.HexFormat;
import java.util.List;
import org.springframework.stereotype.Component;

/** Applies, at start-up, the files whose meaning differs from what was last applied from them. */
@Component
public class FileDefinitions {
  private final Indices indices;
  private final Reindexer reindexer;

  FileDefinitions(Indices indices, Reindexer reindexer) {
    this.indices = indices;
    this.reindexer = reindexer;
  }

  public void apply(List<Definition> definitions) {
    indices.refresh();
    List<Definition> changed = definitions.stream().filter(this::changed).toList();
    changed.forEach(reindexer::validate); // Nothing is started if any is wrong.
    for (Definition definition : changed) {
      var unused = reindexer.start(definition);
      indices.setFileMeaning(definition.name(), hash(definition));
    }
  }

  private boolean changed(Definition definition) {
    return indices
        .find(definition.name())
        .filter(index -> index.main().isPresent() && hash(definition).equals(index.fileMeaning()))
        .isEmpty();
  }

  private static String hash(Definition definition) {
    return HexFormat.of().formatHex(Hashes.sha256(definition.meaning()));
  }
}
