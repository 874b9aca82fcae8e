package io.searchsync.control;

import io.searchsync.base.Hashes;
import io.searchsync.schema.definition.Definition;
import java.util.HexFormat;
import org.springframework.stereotype.Component;

/** Every meaning that each index has been given since it was added, by a file or by a call. */
@Component
public class AppliedDefinitions {
  private final ControlSchema control;

  AppliedDefinitions(ControlSchema control) {
    this.control = control;
  }

  public void add(Definition definition) {
    control
        .sql("INSERT IGNORE INTO applied_definition VALUES (?, ?)")
        .params(definition.name(), hash(definition))
        .update();
  }

  public boolean contains(Definition definition) {
    return control
        .sql(
            "SELECT EXISTS (SELECT 1 FROM applied_definition WHERE index_name = ? AND meaning = ?)")
        .params(definition.name(), hash(definition))
        .query(Boolean.class)
        .single();
  }

  public void forget(String index) {
    control.sql("DELETE FROM applied_definition WHERE index_name = ?").param(index).update();
  }

  private static String hash(Definition definition) {
    return HexFormat.of().formatHex(Hashes.sha256(definition.meaning()));
  }
}
