package io.searchsync.schema.model;

/** The fields that every document carries outside {@code _source}, for the reconciler. */
public final class HiddenFields {
  public static final String SLOT = "_sync_slot";
  public static final String CHECKSUM = "_sync_checksum";

  private HiddenFields() {}
}
