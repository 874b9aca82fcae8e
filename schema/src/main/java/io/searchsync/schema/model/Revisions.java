package io.searchsync.schema.model;

import java.util.ArrayList;
import java.util.List;

/**
 * The parts of a definition whose documents differ from those that the first release wrote. They
 * enter the {@link Fingerprint}, so an upgrade owes a pass to these definitions and to no others.
 * Their wording is hashed too: changing it makes them owe another.
 */
final class Revisions {
  private final List<String> all = new ArrayList<>();

  /**
   * @param path the field's; empty for the root
   */
  void add(String path, String change) {
    all.add((path.isEmpty() ? "the table" : "the field '" + path + "'") + " " + change);
  }

  List<String> list() {
    return all.stream().distinct().sorted().toList();
  }
}
