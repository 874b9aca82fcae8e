package io.searchsync.admin;

import static java.util.Objects.requireNonNull;

import io.searchsync.base.Failures;
import io.searchsync.config.BadInputException;
import io.searchsync.control.GenerationGone;
import io.searchsync.control.Jobs;
import io.searchsync.control.NoSuchIndex;
import io.searchsync.index.Conflict;
import io.searchsync.schema.InvalidDefinitionException;
import io.searchsync.source.Upstream;
import io.searchsync.status.IndexWait;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.apache.tomcat.util.http.InvalidParameterException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.TypeMismatchException;
import org.springframework.dao.DataAccessException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.transaction.TransactionException;
import org.springframework.web.HttpRequestMethodNotSupportedException;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.context.request.WebRequest;
import org.springframework.web.servlet.mvc.method.annotation.ResponseEntityExceptionHandler;
import org.springframework.web.servlet.resource.NoResourceFoundException;

/** Every error as RFC 9457 problem details. */
@RestControllerAdvice
class Problems extends ResponseEntityExceptionHandler {
  private static final Logger log = LoggerFactory.getLogger(Problems.class);

  @ExceptionHandler({
    BadInputException.class,
    InvalidDefinitionException.class,
    Upstream.UnfitGtids.class
  })
  ProblemDetail badInput(RuntimeException e) {
    return ProblemDetail.forStatusAndDetail(HttpStatus.BAD_REQUEST, e.getMessage());
  }

  @ExceptionHandler(NoSuchIndex.class)
  ProblemDetail notFound(RuntimeException e) {
    return ProblemDetail.forStatusAndDetail(HttpStatus.NOT_FOUND, e.getMessage());
  }

  @ExceptionHandler({Conflict.class, Jobs.Busy.class, GenerationGone.class})
  ProblemDetail conflict(RuntimeException e) {
    return ProblemDetail.forStatusAndDetail(HttpStatus.CONFLICT, e.getMessage());
  }

  @ExceptionHandler({
    Failures.Explained.class,
    DataAccessException.class,
    TransactionException.class,
    KafkaException.class
  })
  ProblemDetail serverDown(RuntimeException e) {
    log.debug("A call failed", e);
    return ProblemDetail.forStatusAndDetail(HttpStatus.SERVICE_UNAVAILABLE, Failures.describe(e));
  }

  @ExceptionHandler(IndexWait.Crowded.class)
  ResponseEntity<Object> crowded(RuntimeException e) {
    var headers = new HttpHeaders();
    headers.set(HttpHeaders.RETRY_AFTER, "1");
    return reply(HttpStatus.TOO_MANY_REQUESTS, headers, String.valueOf(e.getMessage()));
  }

  @ExceptionHandler(InvalidParameterException.class)
  ProblemDetail malformedQuery() {
    return ProblemDetail.forStatusAndDetail(HttpStatus.BAD_REQUEST, ContainerProblems.MALFORMED);
  }

  @Override
  protected ResponseEntity<Object> handleTypeMismatch(
      TypeMismatchException e, HttpHeaders headers, HttpStatusCode status, WebRequest request) {
    return reply(
        status,
        headers,
        "%s must be %s."
            .formatted(e.getPropertyName(), expected(requireNonNull(e.getRequiredType()))));
  }

  private static String expected(Class<?> type) {
    if (type.isEnum()) {
      return "one of "
          + Stream.of(type.getEnumConstants())
              .map(value -> value.toString().toLowerCase(Locale.ROOT))
              .collect(Collectors.joining(", "));
    }
    return type == boolean.class
        ? "true or false"
        : "a whole number" + (type == int.class ? " of up to 9 digits" : "");
  }

  @Override
  protected ResponseEntity<Object> handleNoResourceFoundException(
      NoResourceFoundException e, HttpHeaders headers, HttpStatusCode status, WebRequest request) {
    return reply(
        status, headers, "There is nothing at this path. GET /api/openapi.json lists the calls.");
  }

  @Override
  protected ResponseEntity<Object> handleHttpRequestMethodNotSupported(
      HttpRequestMethodNotSupportedException e,
      HttpHeaders headers,
      HttpStatusCode status,
      WebRequest request) {
    return reply(
        status,
        headers,
        "This path does not take %s. Use %s."
            .formatted(e.getMethod(), headers.getFirst(HttpHeaders.ALLOW)));
  }

  private static ResponseEntity<Object> reply(
      HttpStatusCode status, HttpHeaders headers, String detail) {
    return new ResponseEntity<>(ProblemDetail.forStatusAndDetail(status, detail), headers, status);
  }

  @ExceptionHandler(RuntimeException.class)
  ProblemDetail unexpected(RuntimeException e) {
    log.error("A call failed unexpectedly", e);
    return ProblemDetail.forStatusAndDetail(
        HttpStatus.INTERNAL_SERVER_ERROR,
        "The call failed unexpectedly. The service's log has the details.");
  }
}
