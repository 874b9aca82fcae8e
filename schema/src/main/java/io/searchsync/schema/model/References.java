package io.searchsync.schema.model;

import com.dynatrace.hash4j.hashing.Hashing;
import io.searchsync.schema.key.RowKey;
import java.util.List;

/** The hidden terms that find the documents which a foreign key's cascade touched. */
public final class References {
  public static final String FIELD = "_sync_references";
  private static final int MAX_PLAIN_LENGTH = 64;

  private References() {}

  /** The term for the referenced row with these key texts. A shared hash only costs a rewrite. */
  public static String term(int number, List<String> values) {
    String key = RowKey.of(values).text();
    return key.length() <= MAX_PLAIN_LENGTH
        ? number + ":" + key
        : number + "#" + Long.toHexString(Hashing.komihash5_0().hashCharsToLong(key));
  }
}
