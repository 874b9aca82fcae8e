package io.searchsync.write;

import io.searchsync.base.Chore;
import io.searchsync.base.Failures;
import io.searchsync.schema.InvalidDefinitionException;
import io.searchsync.source.Timeline;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Undoes what a failed write could not, in case its retry goes to another instance. */
@Component
class LeftOver implements Chore {
  private static final Logger log = LoggerFactory.getLogger(LeftOver.class);

  private final DocumentWriter writer;
  private final Timeline timeline;

  LeftOver(DocumentWriter writer, Timeline timeline) {
    this.writer = writer;
    this.timeline = timeline;
  }

  @Override
  public String activity() {
    return "undoing late writes";
  }

  @Override
  public Duration rest() {
    return Duration.ofSeconds(2);
  }

  @Override
  public boolean onEveryInstance() {
    return true;
  }

  @Override
  public void run() {
    for (long generation : writer.withLeftOver()) {
      try {
        writer.write(generation, List.of(), timeline.tick());
      } catch (Failures.Explained | InvalidDefinitionException e) {
        log.debug(
            "Generation {} still cannot be written to, which its other writers report",
            generation,
            e);
      }
    }
  }
}
