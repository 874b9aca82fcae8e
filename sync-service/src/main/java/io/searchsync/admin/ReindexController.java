package io.searchsync.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.searchsync.control.Indices;
import io.searchsync.job.JobView;
import io.searchsync.reindex.Reindexer;
import io.searchsync.reindex.Removal;
import io.searchsync.schema.definition.DefinitionParser;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** Definitions and generations. */
@RestController
@RequestMapping("/api/indices/{name}")
class ReindexController {
  private final Indices indices;
  private final Reindexer reindexer;

  private final Removal removal;

  ReindexController(Indices indices, Reindexer reindexer, Removal removal) {
    this.removal = removal;
    this.indices = indices;
    this.reindexer = reindexer;
  }

  @PutMapping
  @ResponseStatus(HttpStatus.ACCEPTED)
  JobView apply(@PathVariable String name, InputStream body) throws IOException {
    String yaml = new String(body.readNBytes(DefinitionParser.MAX_BYTES + 1), UTF_8);
    return JobView.of(reindexer.start(DefinitionParser.parse(name, "request body", yaml)));
  }

  @DeleteMapping
  Map<String, String> remove(@PathVariable String name) {
    removal.remove(name);
    return Map.of("removed", name);
  }

  @PostMapping("/reindex")
  @ResponseStatus(HttpStatus.ACCEPTED)
  JobView reindex(@PathVariable String name) {
    return JobView.of(reindexer.start(indices.refresh().requireMain(name).definition()));
  }
}
