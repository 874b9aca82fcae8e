package io.searchsync.source;

import io.searchsync.config.BadInputException;
import io.searchsync.config.ConfigFile;
import io.searchsync.config.DataFolder;
import io.searchsync.config.StateSettings;
import io.searchsync.control.EmbeddedClock;
import io.searchsync.control.EmbeddedState;
import io.searchsync.control.StateStore;
import java.time.InstantSource;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Chooses the store, and with it the clock and the timeline, by {@code state.store}. */
@Configuration(proxyBeanMethods = false)
public class Stores {
  /** Connects on first use. */
  public static StateStore open(StateSettings.Store kind, ConfigFile config, DataFolder folder) {
    return switch (kind) {
      case EMBEDDED -> new EmbeddedState(folder);
      case SOURCE -> new MysqlState(kind, config, new Mysql(config));
      case MYSQL ->
          new MysqlState(
              kind,
              config,
              new Mysql(
                  config,
                  config
                      .settings()
                      .state()
                      .login()
                      .orElseThrow(
                          () ->
                              new BadInputException(
                                  config.place("state.host")
                                      + " is missing; set it, state.user and state.password to the server that holds the state."))));
    };
  }

  @Bean
  StateStore stateStore(ConfigFile config, DataFolder folder) {
    return open(config.settings().state().effectiveStore(), config, folder);
  }

  @Bean
  Mysql mysql(ConfigFile config) {
    return new Mysql(config);
  }

  @Bean
  Timeline timeline(Timeline.Parts parts) {
    StateSettings.Store kind = parts.control().store().kind();
    if (kind == StateSettings.Store.SOURCE) {
      return new EchoedTimeline(parts);
    }
    return new FencedTimeline(
        parts,
        kind == StateSettings.Store.EMBEDDED
            ? new EmbeddedClock(parts.folder(), parts.row()::current, InstantSource.system())
            : parts.row());
  }
}
