package io.searchsync.schema.value;

/**
 * A type, or one value, does not fit its mapping. The message continues a sentence that starts with
 * the field, and ends with the cure.
 */
public final class Misfit extends Exception {
  private static final long serialVersionUID = 1L;

  public Misfit(String message) {
    super(message, null, false, false);
  }

  public String about(String path) {
    return "The field '" + path + "' " + getMessage();
  }
}
