package io.searchsync.cli;

import io.searchsync.service.SyncService;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "run", description = "Runs the service until it is stopped.")
final class RunCommand implements Callable<Integer> {
  @Mixin ConfigOption config;

  @Override
  public Integer call() throws InterruptedException {
    SyncService.start(config.load());
    new CountDownLatch(1).await(); // A signal ends the process, through Spring's shutdown hook.
    return 0;
  }
}
