package io.searchsync.check;

import io.searchsync.base.Failures;
import io.searchsync.config.BadInputException;
import io.searchsync.schema.InvalidDefinitionException;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;

/** What a check has found. The service refuses to start on a problem; advice is about cost. */
public record Diagnosis(Set<String> passed, Set<String> advice, Set<String> problems) {
  Diagnosis() {
    this(new LinkedHashSet<>(), new LinkedHashSet<>(), new LinkedHashSet<>());
  }

  /** A part of the check. */
  interface Step<T> {
    T run() throws SQLException;
  }

  /** Notes a failure as problems, so that the check can go on. */
  <T> Optional<T> attempt(Step<T> step) {
    try {
      return Optional.of(step.run());
    } catch (BadInputException | InvalidDefinitionException e) {
      String.valueOf(e.getMessage()).lines().forEach(problems::add);
    } catch (SQLException | Failures.Explained e) {
      problems.add(Failures.describe(e));
    }
    return Optional.empty();
  }
}
