package io.searchsync.cli;

import ch.qos.logback.classic.Level;
import io.searchsync.config.BadInputException;
import io.searchsync.runtime.Failures;
import io.searchsync.schema.InvalidDefinitionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The command line. Exit 0 is success, 1 a finding or failure, 2 a wrong call. */
@Command(
    name = "searchsync",
    description = "Keeps Elasticsearch indices equal to MySQL, and can prove it.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    subcommands = {RunCommand.class})
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    // Commands speak for themselves. The service sets up its log when it starts.
    ((ch.qos.logback.classic.Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME))
        .setLevel(Level.OFF);
    System.exit(
        new CommandLine(new Main()).setExecutionExceptionHandler(Main::report).execute(args));
  }

  private static int report(
      Exception failure, CommandLine command, CommandLine.ParseResult parsed) {
    boolean listsProblems =
        failure instanceof BadInputException || failure instanceof InvalidDefinitionException;
    command.getErr().println(listsProblems ? failure.getMessage() : Failures.describe(failure));
    return 1;
  }
}
