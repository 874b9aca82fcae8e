package io.searchsync.cli;

import io.searchsync.base.Failures;
import io.searchsync.config.BadInputException;
import io.searchsync.schema.InvalidDefinitionException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The command line. Exit 0 is success, 1 a finding or failure, 2 a wrong call. */
@Command(
    name = "searchsync",
    description = "Keeps Elasticsearch indices equal to MySQL, and can prove it.",
    synopsisSubcommandLabel = "COMMAND",
    footerHeading = "%nExamples:%n",
    footer = {
      "  searchsync init goods --mysql mysql://searchsync@127.0.0.1/shop \\",
      "      --elasticsearch http://127.0.0.1:9200",
      "  searchsync check",
      "  searchsync run",
      "",
      "Exit 0 is success, 1 a finding or failure, 2 a wrong call."
    })
public final class Main {
  private static final List<Class<?>> COMMANDS =
      List.of(
          InitCommand.class,
          CheckCommand.class,
          PreviewCommand.class,
          RunCommand.class,
          StatusCommand.class,
          WaitCommand.class,
          DefinitionCommands.Plan.class,
          DefinitionCommands.Apply.class,
          IndexCommands.Reindex.class,
          IndexCommands.Switch.class,
          IndexCommands.Rollback.class,
          IndexCommands.Pause.class,
          IndexCommands.Resume.class,
          IndexCommands.Remove.class,
          ReconcileCommand.class,
          ResyncCommand.class,
          ExplainCommand.class,
          DeadLettersCommand.class,
          JobsCommand.class,
          ConfirmSourceCommand.class,
          MoveStateCommand.class,
          CompletionCommand.class);

  @Option(
      names = {"-c", "--config"},
      paramLabel = "FILE",
      scope = ScopeType.INHERIT,
      description = "The config file. Default: $SEARCHSYNC_CONFIG, or searchsync.yml.")
  @Nullable Path config;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Shows this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Shows the version.")
  boolean version;

  final Map<String, String> environment;
  final Terminal terminal;

  Main(Map<String, String> environment, Terminal terminal) {
    this.environment = environment;
    this.terminal = terminal;
  }

  public static void main(String[] args) {
    System.exit(new Main(System.getenv(), Terminal.ofProcess()).execute(args));
  }

  int execute(String... args) {
    if (Stream.of(args).anyMatch(arg -> arg.contains("\uFFFD"))) {
      terminal.note(
          "Java could not decode an argument under this locale. Set LC_ALL=C.UTF-8 and call again.");
      return 2;
    }
    CommandLine line = commandLine(args.length == 0 ? "" : args[0]);
    line.getCommandSpec()
        .version("searchsync " + Main.class.getPackage().getImplementationVersion());
    return line.setExpandAtFiles(false) // An id may start with @.
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setOut(terminal.out)
        .setErr(terminal.err)
        .setParameterExceptionHandler((failure, all) -> reportWrongCall(failure))
        .setExecutionExceptionHandler((failure, command, parsed) -> report(failure))
        .execute(args);
  }

  /**
   * Picocli is slow to read a command, so it gets only the one that is called, if that is plain.
   */
  CommandLine commandLine(String firstWord) {
    var line = new CommandLine(this);
    List<Class<?>> called =
        COMMANDS.stream()
            .filter(
                command ->
                    command != CompletionCommand.class
                        && command.getAnnotation(Command.class).name().equals(firstWord))
            .toList();
    (called.isEmpty() ? COMMANDS : called).forEach(line::addSubcommand);
    return line;
  }

  private int reportWrongCall(ParameterException failure) {
    CommandLine command = failure.getCommandLine();
    // A misplaced URL is quoted back, and may hold a password.
    terminal.note(
        String.valueOf(failure.getMessage())
            .replaceAll("://.*@", "://...@")
            .replaceAll("password=\\S*", "password=..."));
    if (command.getParent() == null && command.getParseResult().originalArgs().isEmpty()) {
      command.usage(terminal.err);
    } else {
      CommandLine.UnmatchedArgumentException.printSuggestions(failure, terminal.err);
      terminal.note("See: %s --help".formatted(command.getCommandSpec().qualifiedName()));
    }
    return 2;
  }

  private int report(Exception failure) {
    boolean listsProblems =
        failure instanceof BadInputException || failure instanceof InvalidDefinitionException;
    terminal.note(
        listsProblems ? String.valueOf(failure.getMessage()) : Failures.describe(failure));
    return 1;
  }
}
