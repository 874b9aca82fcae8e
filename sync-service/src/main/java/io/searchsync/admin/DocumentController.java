package io.searchsync.admin;

import io.searchsync.base.Json;
import io.searchsync.config.BadInputException;
import io.searchsync.control.Generation;
import io.searchsync.control.Indices;
import io.searchsync.job.JobView;
import io.searchsync.repair.Explainer;
import io.searchsync.repair.Explanation;
import io.searchsync.repair.ResyncJob;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.parameters.RequestBody;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Single documents: why they are as they are, and writing them again. */
@RestController
@RequestMapping("/api/indices/{name}")
class DocumentController {
  private static final int MAX_BODY_BYTES = 8 << 20;
  private static final int MAX_WHERE = 16 << 10;
  private static final String USAGE =
      "Send a JSON body with either ids or where, such as {\"ids\": [1, 2]} or {\"where\": \"price > 5\"}.";

  private final Indices indices;
  private final Explainer explainer;
  private final ResyncJob resync;

  DocumentController(Indices indices, Explainer explainer, ResyncJob resync) {
    this.indices = indices;
    this.explainer = explainer;
    this.resync = resync;
  }

  @Operation(summary = "Compare one document with its row")
  @GetMapping("/documents/{id}")
  Explanation explain(@PathVariable String name, @PathVariable String id) {
    return explainer.explain(indices.refresh().requireMain(name), id);
  }

  @Operation(summary = "The same, for an id that does not fit in a path")
  @GetMapping("/documents")
  Explanation explainAnyId(@PathVariable String name, @RequestParam String id) {
    return explain(name, id);
  }

  @Operation(summary = "Write documents again")
  @RequestBody(
      required = true,
      description = USAGE,
      content = @Content(mediaType = "application/json", schema = @Schema(type = "object")))
  @PostMapping("/resync")
  @ResponseStatus(HttpStatus.ACCEPTED)
  JobView resync(@PathVariable String name, InputStream body) throws IOException {
    Generation generation = indices.refresh().requireMain(name);
    JsonNode request = parse(body.readNBytes(MAX_BODY_BYTES + 1));
    if (request.size() == 1 && request.path("ids").isArray()) {
      return JobView.of(resync.ofIds(generation, ids(request.path("ids"))));
    }
    if (request.size() != 1 || !request.path("where").isString()) {
      throw new BadInputException(USAGE);
    }
    String where = request.path("where").asString();
    if (where.length() > MAX_WHERE) {
      throw new BadInputException(
          "where has %d characters, and may have %d. Send ids, or split it over several calls."
              .formatted(where.length(), MAX_WHERE));
    }
    return JobView.of(resync.ofRows(generation, where));
  }

  private static JsonNode parse(byte[] body) {
    if (body.length > MAX_BODY_BYTES) {
      throw new ResponseStatusException(
          HttpStatus.CONTENT_TOO_LARGE,
          "The body is over 8 MB. Split the ids over several calls, or use where.");
    }
    try {
      return Json.MAPPER.readTree(body);
    } catch (JacksonException e) {
      throw new BadInputException("The body is not JSON. " + USAGE);
    }
  }

  private static List<String> ids(JsonNode ids) {
    if (ids.isEmpty() || ids.size() > ResyncJob.MAX_IDS) {
      throw new BadInputException(
          "ids has %d entries. Send 1 to %d, or use where."
              .formatted(ids.size(), ResyncJob.MAX_IDS));
    }
    if (!ids.valueStream().allMatch(id -> id.isString() || id.isIntegralNumber())) {
      throw new BadInputException(
          "ids may hold only strings and whole numbers. Write any other key as the text of its _id.");
    }
    return ids.valueStream().map(JsonNode::asString).toList();
  }
}
