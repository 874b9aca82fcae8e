package io.searchsync.ops.bench;

import io.searchsync.ops.driver.AdminClient;
import io.searchsync.ops.driver.Service;
import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.Names;
import java.time.Duration;

/** A new installation of searchsync, with default settings and a 512 MB heap. */
final class Searchsync implements Contender {
  static final String NAME = "searchsync";
  static final String READ_ONLY = "searchsync, read-only";

  private final String index = Names.unique("goods");
  private final Database database;
  private final Service service;
  private final Report report;
  private boolean installed;

  Searchsync(Rig rig, Catalogue catalogue, Shape shape) {
    database = catalogue.database();
    report = rig.report();
    service = rig.service(database).define(index, shape.definition());
  }

  Searchsync readOnly() {
    service.withEmbeddedState();
    return this;
  }

  @Override
  public String name() {
    return service.hasEmbeddedState() ? READ_ONLY : NAME;
  }

  @Override
  public String index() {
    return index;
  }

  @Override
  public void start(Workload workload) {
    double seconds = Stopwatch.time(service::start);
    report.add(installed ? "restart" : "first start", name(), "s until the API answers", seconds);
    installed = true;
  }

  @Override
  public void awaitCaughtUp(WriteWatch watch) {
    sync();
  }

  void sync() {
    admin().sync(index, Duration.ofMinutes(10));
  }

  AdminClient admin() {
    return service.admin();
  }

  @Override
  public ProcessHandle process() {
    return service.process();
  }

  @Override
  public void stop() {
    service.stop();
  }

  @Override
  public void close() {
    if (service.isAlive()) {
      stop(); // In order, so that a flight recording is written.
    }
    service.close();
    database.execute("DROP DATABASE IF EXISTS " + database.controlSchema());
  }
}
