package io.searchsync.schema.value;

/** Turns the bytes that MySQL sent for a value into JSON. */
public interface CellWriter {
  /**
   * @throws Misfit if the mapping would misread this value
   */
  void write(byte[] cell, JsonBuffer json) throws Misfit;
}
