package io.searchsync.admin;

import java.io.IOException;
import java.io.Writer;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ErrorReportValve;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpStatus;

/** Problem details, in place of an HTML page, for what Tomcat itself refuses. */
final class ContainerProblems extends ErrorReportValve {
  static final String MALFORMED =
      "The request's address or headers are malformed or over 64 KB. Percent-encode values, and pass an id that holds / \\ ; or % as ?id=.";

  private static final Logger log = LoggerFactory.getLogger(ContainerProblems.class);

  @Override
  protected void report(Request request, Response response, @Nullable Throwable failure) {
    HttpStatus status = HttpStatus.resolve(response.getStatus());
    if (status == null
        || !status.isError()
        || response.getContentWritten() > 0
        || !response.setErrorReported()) {
      return;
    }
    try {
      String body =
          RawProblem.prepare(
              response,
              status,
              status == HttpStatus.BAD_REQUEST
                  ? MALFORMED
                  : "The request was not carried out. GET /api/openapi.json lists the calls.");
      Writer writer = response.getReporter();
      if (writer != null) {
        writer.write(body);
        response.finishResponse();
      }
    } catch (IOException e) {
      log.debug("The client has gone", e);
    }
  }
}
