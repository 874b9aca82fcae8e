package io.searchsync.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.searchsync.base.Json;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;

/** Problem details for a request that is refused before it reaches a controller. */
final class RawProblem {
  private RawProblem() {}

  static void send(HttpServletResponse response, HttpStatus status, String detail)
      throws IOException {
    response.getOutputStream().write(prepare(response, status, detail).getBytes(UTF_8));
  }

  /** Sets the headers, and gives the body. */
  static String prepare(HttpServletResponse response, HttpStatus status, String detail) {
    response.setStatus(status.value());
    response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
    response.setHeader("Content-Security-Policy", Security.CONTENT_POLICY);
    return Json.object()
        .put("title", status.getReasonPhrase())
        .put("status", status.value())
        .put("detail", detail)
        .toString();
  }
}
