package io.searchsync.config;

/** A password or token. It never prints, so a logged settings record cannot leak it. */
public record Secret(String value) {
  @Override
  public String toString() {
    return "(secret)";
  }
}
