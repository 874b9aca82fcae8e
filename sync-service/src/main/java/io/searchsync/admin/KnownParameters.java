package io.searchsync.admin;

import io.searchsync.config.BadInputException;
import io.searchsync.schema.Nearest;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.ArrayList;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerInterceptor;

/**
 * Refuses a query parameter that the call does not have. Ignoring a misspelt dryRun or filter would
 * do harm.
 */
final class KnownParameters implements HandlerInterceptor {
  @Override
  public boolean preHandle(
      HttpServletRequest request, HttpServletResponse response, Object handler) {
    if (request.getQueryString() == null || !(handler instanceof HandlerMethod method)) {
      return true;
    }
    var known = new ArrayList<String>();
    for (var parameter : method.getMethod().getParameters()) {
      RequestParam declared = parameter.getAnnotation(RequestParam.class);
      if (declared != null) {
        known.add(declared.name().isEmpty() ? parameter.getName() : declared.name());
      }
    }
    for (String name : request.getParameterMap().keySet()) {
      if (!known.contains(name)) {
        throw new BadInputException(
            "This call has no parameter %s. %s"
                .formatted(
                    name,
                    Nearest.of(name, known)
                        .map("Did you mean %s?"::formatted)
                        .orElse(
                            known.isEmpty()
                                ? "It takes none."
                                : "It takes " + String.join(", ", known) + ".")));
      }
    }
    return true;
  }
}
