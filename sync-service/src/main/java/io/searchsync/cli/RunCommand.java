package io.searchsync.cli;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import io.searchsync.service.SyncService;
import java.util.concurrent.CountDownLatch;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "run",
    description = "Runs the service until it is stopped.",
    footer = "  searchsync run --config /etc/searchsync/searchsync.yml")
final class RunCommand extends BaseCommand {
  @Option(
      names = "--reclaim",
      description =
          "After the state was lost: takes back the indices that serve under the definitions' names, and reconciles them. The installation that built them must have stopped for good.")
  boolean reclaim;

  /** Only until Spring sets up the service's log. */
  @Override
  void silenceLibraries() {
    ((Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME)).setLevel(Level.OFF);
  }

  @Override
  int run() throws InterruptedException {
    SyncService.start(loadConfig(), reclaim);
    new CountDownLatch(1).await(); // A signal ends the process, through Spring's shutdown hook.
    return 0;
  }
}
