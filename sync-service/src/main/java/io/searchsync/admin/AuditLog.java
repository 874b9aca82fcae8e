package io.searchsync.admin;

import io.searchsync.base.Failures;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;

/**
 * Logs every changing call with its outcome. It comes before security, so refused calls show too.
 */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE + 10)
class AuditLog extends OncePerRequestFilter {
  /** The request attribute that holds the role of its token. */
  static final String ROLE = AuditLog.class.getName() + ".role";

  private static final Logger log = LoggerFactory.getLogger(AuditLog.class);
  private static final Set<String> READS = Set.of("GET", "HEAD", "OPTIONS");
  private static final Pattern WAIT = Pattern.compile("/api/indices/[^/]+/wait");
  private static final int LONGEST = 500;

  @Override
  protected boolean shouldNotFilter(HttpServletRequest request) {
    return READS.contains(request.getMethod()) || WAIT.matcher(request.getRequestURI()).matches();
  }

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    int status = HttpStatus.INTERNAL_SERVER_ERROR.value();
    try {
      chain.doFilter(request, response);
      status = response.getStatus();
    } finally {
      // The query of a refused call may be anything, such as a token in the wrong place.
      String query =
          status < 400 && request.getQueryString() != null ? "?" + request.getQueryString() : "";
      String call = Failures.printable(request.getMethod() + " " + request.getRequestURI() + query);
      String job = response.getHeader(HttpHeaders.LOCATION);
      log.info(
          "{} from {} as {} answered {}{}",
          call.substring(0, Math.min(call.length(), LONGEST)),
          request.getRemoteAddr(),
          Objects.toString(request.getAttribute(ROLE), "nobody").toLowerCase(Locale.ROOT),
          status,
          job == null ? "" : " with " + job);
    }
  }
}
