package io.searchsync.status;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.searchsync.base.Chore;
import io.searchsync.source.BinlogRetention;
import io.searchsync.source.Mysql;
import io.searchsync.source.Pools;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** The binlog's retention as a metric. A failure to measure it stalls nothing. */
@Component
class RetentionGauge implements Chore {
  private static final Logger log = LoggerFactory.getLogger(RetentionGauge.class);

  private final Pools pools;
  private final BinlogRetention retention;
  private volatile double seconds = Double.NaN;

  RetentionGauge(Mysql mysql, MeterRegistry registry, Pools pools) {
    this.pools = pools;
    retention = new BinlogRetention(mysql);
    Gauge.builder("searchsync.binlog.retention.seconds", () -> seconds)
        .description("How far back MySQL's binlog reaches, or 0 if it is never purged")
        .register(registry);
  }

  @Override
  public String activity() {
    return "measuring the binlog's retention";
  }

  /** MySQL opens every binlog file to list them. */
  @Override
  public Duration rest() {
    return Duration.ofSeconds(10);
  }

  @Override
  public boolean onEveryInstance() {
    return true;
  }

  @Override
  public void run() {
    try {
      seconds = pools.ask(retention::seconds);
    } catch (RuntimeException e) {
      log.debug("The binlog's retention keeps its last value", e);
    }
  }
}
