package io.searchsync.schema;

/** Something wrong with a user's input. The place is like {@code indices/goods.yml:12}. */
public record Problem(String place, String message) {
  @Override
  public String toString() {
    return place + ": " + message;
  }
}
