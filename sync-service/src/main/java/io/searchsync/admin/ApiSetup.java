package io.searchsync.admin;

import io.searchsync.status.Readiness;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Duration;
import org.springframework.boot.jackson.autoconfigure.JsonMapperBuilderCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;
import tools.jackson.databind.cfg.EnumFeature;

/** What all calls share. */
@Configuration(proxyBeanMethods = false)
class ApiSetup implements WebMvcConfigurer {
  /** An ordinary start-up is over within this, so a script need not poll for it. */
  private static final Duration START_UP = Duration.ofSeconds(5);

  private final Readiness readiness;

  ApiSetup(Readiness readiness) {
    this.readiness = readiness;
  }

  @Bean
  static JsonMapperBuilderCustomizer lowerCaseStates() {
    return builder -> builder.enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE);
  }

  @Override
  public void addInterceptors(InterceptorRegistry registry) {
    registry
        .addInterceptor(
            new HandlerInterceptor() {
              @Override
              public boolean preHandle(
                  HttpServletRequest request, HttpServletResponse response, Object handler) {
                if (!readiness.await(START_UP)) {
                  throw new ResponseStatusException(
                      HttpStatus.SERVICE_UNAVAILABLE,
                      "The service is waiting for " + readiness.waitingFor() + ".");
                }
                return true;
              }
            })
        .addPathPatterns("/api/**")
        .excludePathPatterns("/api/indices/*/wait");
  }
}
