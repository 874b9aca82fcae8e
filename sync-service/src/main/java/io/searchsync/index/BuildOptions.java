package io.searchsync.index;

/**
 * How a new generation is built.
 *
 * @param manualSwitch whether to stop before the alias moves
 * @param takeOver whether the name may be taken from an alias or index that is someone else's
 * @param rate documents a second, or 0 for no limit
 * @param unasked whether the build is the service's own idea, and so gives way to any other
 * @param inPlace whether the serving generation is to be changed instead
 */
public record BuildOptions(
    boolean manualSwitch, boolean takeOver, int rate, boolean unasked, boolean inPlace) {
  static final BuildOptions USUAL = new BuildOptions(false, false, 0);
  static final BuildOptions UNASKED = new BuildOptions(false, false, 0, true, false);

  public BuildOptions(boolean manualSwitch, boolean takeOver, int rate) {
    this(manualSwitch, takeOver, rate, false, false);
  }
}
