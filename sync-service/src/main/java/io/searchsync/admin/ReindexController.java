package io.searchsync.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.searchsync.config.BadInputException;
import io.searchsync.control.Indices;
import io.searchsync.index.Applier;
import io.searchsync.index.BuildOptions;
import io.searchsync.index.GenerationCommands;
import io.searchsync.index.Plan;
import io.searchsync.index.Planner;
import io.searchsync.index.Reindexer;
import io.searchsync.index.Removal;
import io.searchsync.job.JobView;
import io.searchsync.schema.definition.Definition;
import io.searchsync.schema.definition.DefinitionParser;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Map;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** Definitions and generations. */
@RestController
@RequestMapping("/api/indices/{name}")
class ReindexController {
  /** Who moves the alias once a generation is built. */
  enum Switch {
    AUTO,
    MANUAL
  }

  private final Indices indices;
  private final Planner planner;
  private final Applier applier;
  private final Reindexer reindexer;
  private final GenerationCommands generations;
  private final Removal removal;

  ReindexController(
      Indices indices,
      Planner planner,
      Applier applier,
      Reindexer reindexer,
      GenerationCommands generations,
      Removal removal) {
    this.indices = indices;
    this.planner = planner;
    this.applier = applier;
    this.reindexer = reindexer;
    this.generations = generations;
    this.removal = removal;
  }

  @Operation(summary = "Apply a definition, or with dryRun only plan it")
  @RequestBody(
      required = true,
      content = @Content(mediaType = "application/yaml", schema = @Schema(type = "string")))
  @ApiResponse(
      responseCode = "200",
      description = "Nothing is built",
      content = @Content(schema = @Schema(implementation = Plan.class)))
  @ApiResponse(
      responseCode = "202",
      description = "A generation is being built, or the serving one filled in",
      content = @Content(schema = @Schema(implementation = JobView.class)))
  @PutMapping
  ResponseEntity<Object> apply(
      @PathVariable String name,
      @RequestParam(defaultValue = "false") boolean dryRun,
      @RequestParam(name = "switch", defaultValue = "auto") Switch switching,
      @RequestParam(defaultValue = "false") boolean takeOver,
      @RequestParam(defaultValue = "0") int rate,
      @RequestParam(defaultValue = "false") boolean inPlace,
      InputStream body)
      throws IOException {
    Definition definition = DefinitionParser.parse(name, "request body", text(body));
    if (inPlace && (switching == Switch.MANUAL || takeOver)) {
      throw new BadInputException(
          "A change in place builds no generation, so it has no switch, and takes nothing over. Leave out one of the options.");
    }
    var options =
        new BuildOptions(
            switching == Switch.MANUAL, takeOver, JobController.validRate(rate), false, inPlace);
    if (dryRun) {
      return ResponseEntity.ok(planner.plan(definition, options));
    }
    Applier.Applied applied = applier.apply(definition, options);
    return applied.job() == null
        ? ResponseEntity.ok(applied.plan())
        : ResponseEntity.accepted().body(JobView.of(applied.job()));
  }

  @Operation(summary = "Give the definition that is serving")
  @GetMapping("/definition")
  ResponseEntity<String> definition(@PathVariable String name) {
    return ResponseEntity.ok()
        .contentType(new MediaType(MediaType.APPLICATION_YAML, UTF_8))
        .body(indices.refresh().requireMain(name).definition().yaml());
  }

  @Operation(summary = "Remove an index and its generations")
  @DeleteMapping
  Map<String, String> remove(@PathVariable String name) {
    removal.remove(name);
    return Map.of("removed", name);
  }

  @Operation(summary = "Build a new generation from the same definition")
  @PostMapping("/reindex")
  @ResponseStatus(HttpStatus.ACCEPTED)
  JobView reindex(
      @PathVariable String name,
      @RequestParam(name = "switch", defaultValue = "auto") Switch switching,
      @RequestParam(defaultValue = "false") boolean takeOver,
      @RequestParam(defaultValue = "0") int rate) {
    return JobView.of(
        reindexer.reindex(
            name,
            new BuildOptions(switching == Switch.MANUAL, takeOver, JobController.validRate(rate))));
  }

  @Operation(summary = "Move the alias to the ready generation")
  @PostMapping("/switch")
  @ResponseStatus(HttpStatus.ACCEPTED)
  JobView switchOver(
      @PathVariable String name, @RequestParam(defaultValue = "false") boolean force) {
    return JobView.of(generations.switchOver(name, force));
  }

  @Operation(summary = "Move the alias to the previous generation")
  @PostMapping("/rollback")
  @ResponseStatus(HttpStatus.ACCEPTED)
  JobView rollBack(@PathVariable String name, @RequestParam(defaultValue = "false") boolean force) {
    return JobView.of(generations.rollBack(name, force));
  }

  @Operation(summary = "Give up a ready or previous generation")
  @DeleteMapping("/generations/{generation}")
  Map<String, Long> discardGeneration(@PathVariable String name, @PathVariable long generation) {
    generations.discard(name, generation);
    return Map.of("discarded", generation);
  }

  private static String text(InputStream body) throws IOException {
    byte[] bytes = body.readNBytes(DefinitionParser.MAX_BYTES + 1);
    if (bytes.length > DefinitionParser.MAX_BYTES) {
      throw new ResponseStatusException(
          HttpStatus.CONTENT_TOO_LARGE,
          "A definition may have %d bytes at the most. Shorten it."
              .formatted(DefinitionParser.MAX_BYTES));
    }
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw new BadInputException("request body: this is not UTF-8 text. Send it as UTF-8.");
    }
  }
}
