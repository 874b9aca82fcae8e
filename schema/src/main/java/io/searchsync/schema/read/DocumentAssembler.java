package io.searchsync.schema.read;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.searchsync.schema.key.DocumentId;
import io.searchsync.schema.key.Placement;
import io.searchsync.schema.model.HiddenFields;
import io.searchsync.schema.model.References;
import io.searchsync.schema.value.JsonBuffer;
import java.util.TreeSet;

/** Makes documents of filled fragments, reusing one buffer. */
final class DocumentAssembler {
  private static final Hasher64 HASH = Hashing.komihash5_0();
  private static final byte[] REFERENCES = JsonBuffer.member(',', References.FIELD);
  private static final byte[] SLOT = JsonBuffer.member(',', HiddenFields.SLOT);
  private static final byte[] CHECKSUM = JsonBuffer.member(',', HiddenFields.CHECKSUM);

  private final JsonBuffer json = new JsonBuffer();
  private final TreeSet<String> terms = new TreeSet<>();

  Document assemble(DocumentId id, Placement placement, long slot, Fragment content) {
    json.clear();
    terms.clear();
    content.expand(json, terms);
    json.dropLast();
    if (!terms.isEmpty()) {
      json.put(REFERENCES).put('[');
      terms.forEach(term -> json.string(JsonBuffer.bytes(term)).put(','));
      json.dropLast();
      json.put(']');
    }
    int checksum =
        (int)
            HASH.hashLongLongLongToLong(
                HASH.hashCharsToLong(id.text()),
                placement.routing() == null ? 0 : HASH.hashCharsToLong(placement.value()),
                HASH.hashBytesToLong(json.array(), 0, json.length()));
    json.put(SLOT).number(slot).put(CHECKSUM).number(checksum).put('}');
    return new Document(id, placement, json.toArray(), slot, checksum);
  }
}
