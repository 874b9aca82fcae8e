package io.searchsync.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.base.Json;
import io.searchsync.ops.process.Command;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The command line, run inside the test's JVM. */
record Cli(Path config, Map<String, String> environment) {
  Cli(Path config) {
    this(config, Map.of());
  }

  Command.Result run(String... words) {
    return run(false, words);
  }

  Command.Result run(boolean interactive, String... words) {
    var out = new StringWriter();
    var err = new StringWriter();
    int exitCode =
        new Main(environment, new Terminal(out, err, interactive))
            .execute(
                Stream.concat(Stream.of(words), Stream.of("--config", config.toString()))
                    .toArray(String[]::new));
    return new Command.Result(exitCode, out.toString(), err.toString());
  }

  /** Everything that a command prints, which must exit with this code. */
  String exits(int exitCode, String... words) {
    return checked(run(words), exitCode).output();
  }

  JsonNode json(int exitCode, String... words) {
    return Json.MAPPER.readTree(checked(run(words), exitCode).out());
  }

  static Command.Result checked(Command.Result result, int exitCode) {
    assertThat(result.exitCode()).as(result.output()).isEqualTo(exitCode);
    assertThat(result.output()).doesNotContain("\tat ", "Exception");
    return result;
  }
}
