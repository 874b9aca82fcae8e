package io.searchsync.reindex;

/**
 * How a new generation is built.
 *
 * @param manualSwitch whether to stop before the alias moves
 * @param takeOver whether the name may be taken from an alias or index that is someone else's
 * @param rate documents a second, or 0 for no limit
 */
public record Options(boolean manualSwitch, boolean takeOver, int rate) {
  static final Options USUAL = new Options(false, false, 0);
}
