package io.searchsync.capture;

import io.searchsync.kafka.Destination;
import io.searchsync.kafka.Lane;
import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.key.Identity;
import io.searchsync.schema.model.Cascade;
import io.searchsync.schema.model.Watch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What leads from changed rows to one generation's documents.
 *
 * @param routing null if the index has none
 */
record Routes(
    String index,
    long generation,
    List<Watch> watches,
    List<Cascade> cascades,
    @Nullable Column routing,
    Identity identity,
    Sieve sieve) {
  Destination lane(Lane lane) {
    return new Destination(index, generation, lane);
  }
}
