package io.searchsync.service;

import io.searchsync.base.Failures;
import io.searchsync.base.Ticker;
import io.searchsync.config.BadInputException;
import io.searchsync.config.ConfigFile;
import io.searchsync.config.DataFolder;
import io.searchsync.config.DefinitionFolder;
import io.searchsync.config.Settings;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.web.server.PortInUseException;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.env.StandardEnvironment;

/** The running service. The API is up first, so that it can say what start-up is waiting for. */
@SpringBootApplication(scanBasePackages = "io.searchsync", proxyBeanMethods = false)
public class SyncService {
  private static final Logger log = LoggerFactory.getLogger(SyncService.class);

  /** Returns once the service runs, on threads of its own. */
  public static void start(ConfigFile config, boolean reclaim) {
    config.settings(); // Wrong settings are told before anything is created.
    new DefinitionFolder(config).requireReadable();
    var folder = new DataFolder(config);
    CompilerDirectives.load();

    ConfigurableApplicationContext context = launch(config, folder);
    try {
      context.getBean(Startup.class).prepare(reclaim);
    } catch (RuntimeException e) {
      context.close();
      throw e;
    }
    context.getBean(Pipeline.class).start();
    var environment = context.getEnvironment();
    log.info(
        "searchsync is running, with its console and API on {}:{}",
        environment.getProperty("server.address"),
        environment.getProperty("local.server.port"));
  }

  private static ConfigurableApplicationContext launch(ConfigFile config, DataFolder folder) {
    var environment = new StandardEnvironment();
    config.sources().forEach(environment.getPropertySources()::addLast);
    try {
      return new SpringApplicationBuilder(SyncService.class)
          .environment(environment)
          .properties(
              "spring.config.location=classpath:/application.yml",
              "logging.charset.console=UTF-8",
              // A failure to start is told once, by explain.
              "logging.level.org.springframework.boot.web.server.servlet.context=error")
          .initializers(
              (GenericApplicationContext context) -> {
                context.registerBean(ConfigFile.class, () -> config);
                context.registerBean(Settings.class, config::settings);
                context.registerBean(DataFolder.class, () -> folder);
                context.registerBean(Ticker.class, () -> System::nanoTime);
              })
          .run();
    } catch (RuntimeException e) {
      throw explain(e, config);
    }
  }

  private static BadInputException explain(RuntimeException failure, ConfigFile config) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof BadInputException refusal) {
        return refusal;
      }
      if (cause instanceof PortInUseException inUse) {
        return new BadInputException(
            "%s: port %d is in use. Stop what listens there, or choose another."
                .formatted(config.placeOfSpringKey("server.port"), inUse.getPort()));
      }
      if (cause instanceof BindException wrong) {
        return new BadInputException(config.explain(wrong));
      }
    }
    log.debug("The service cannot start", failure);
    return new BadInputException("The service cannot start: " + Failures.rootMessage(failure));
  }
}
