package io.searchsync.search;

import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * An index as the cluster has it at one moment.
 *
 * @param settings under flat keys
 * @param aliases each with its filter and routing, the write alias left out
 * @param writable whether it has its write alias
 * @param mark what searchsync wrote in its {@code _meta}, if it created it
 */
public record PhysicalIndex(
    String name, ObjectNode settings, ObjectNode aliases, boolean writable, JsonNode mark) {
  static final String HIDDEN = "index.hidden";

  /** What {@link #of} reads of the answer to GET /NAME. */
  static final String PARTS = "*.aliases,*.settings,*.mappings._meta.searchsync";

  static PhysicalIndex of(String name, JsonNode answer) {
    ObjectNode aliases = answer.withObjectProperty("aliases");
    boolean writable = aliases.remove(writeAlias(name)) != null;
    return new PhysicalIndex(
        name,
        answer.withObjectProperty("settings"),
        aliases,
        writable,
        answer.at("/mappings/_meta/searchsync"));
  }

  /**
   * The hidden alias that documents are written through. A write to a deleted index would create it
   * again with guessed mappings, but no index can have capitals in its name.
   */
  public static String writeAlias(String name) {
    return name + "-WRITE";
  }

  public String uuid() {
    return setting("index.uuid");
  }

  /** Empty until a snapshot is restored over the index, and another after each restore. */
  public String historyUuid() {
    return setting("index.history.uuid");
  }

  /** Whether wildcards pass it over. They still reach it through a matching alias. */
  public boolean hidden() {
    return settings.path(HIDDEN).asBoolean(false);
  }

  /** The one that created it, or empty text. */
  public String installation() {
    return mark.path("installation").asString("");
  }

  /** A copy from a snapshot counts, unless it was given another index's name. */
  public boolean createdBy(String installation) {
    return installation().equals(installation) && setting("index.provided_name").equals(name);
  }

  /** Whether it only serves to try a definition. */
  public boolean scratch() {
    return mark.path("scratch").asBoolean(false);
  }

  private String setting(String key) {
    return settings.path(key).asString("");
  }
}
