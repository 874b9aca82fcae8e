package io.searchsync.ops.servers;

import java.util.UUID;

/** Names that keep tests apart on shared servers. */
public final class Names {
  private Names() {}

  /** A name that suits a database, an account, an index or a topic. */
  public static String unique(String prefix) {
    return prefix + "_" + UUID.randomUUID().toString().substring(26);
  }
}
