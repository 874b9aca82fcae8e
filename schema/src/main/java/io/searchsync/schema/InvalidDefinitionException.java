package io.searchsync.schema;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;

/** Everything that is wrong with a definition, one problem a line. */
public class InvalidDefinitionException extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private final transient List<Problem> problems;

  private final boolean lacksColumn;

  public InvalidDefinitionException(List<Problem> problems) {
    this(problems, false);
  }

  public InvalidDefinitionException(List<Problem> problems, boolean lacksColumn) {
    super(problems.stream().map(Problem::toString).collect(joining("\n")));
    this.problems = List.copyOf(problems);
    this.lacksColumn = lacksColumn;
  }

  /** Whether a column that the definition names is not there. */
  public boolean lacksColumn() {
    return lacksColumn;
  }

  public InvalidDefinitionException adding(Problem another) {
    return new InvalidDefinitionException(
        Stream.concat(problems.stream(), Stream.of(another)).toList(), lacksColumn);
  }

  public List<Problem> problems() {
    return problems;
  }
}
