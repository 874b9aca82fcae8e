package io.searchsync.admin;

import io.searchsync.control.Job;
import io.searchsync.status.Readiness;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Duration;
import java.util.Collection;
import java.util.Locale;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.catalina.core.StandardHost;
import org.springframework.boot.jackson.autoconfigure.JsonMapperBuilderCustomizer;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.format.FormatterRegistry;
import org.springframework.http.HttpStatus;
import org.springframework.util.unit.DataSize;
import org.springframework.validation.Validator;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.AsyncSupportConfigurer;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.module.SimpleModule;

/** What all calls share. */
@Configuration(proxyBeanMethods = false)
class ApiSetup implements WebMvcConfigurer {
  /** Calls that take a body stop reading at their own limit, so this need only judge the header. */
  private static final DataSize LARGEST_BODY = DataSize.ofMegabytes(8);

  /** An ordinary start-up is over within this, so a script need not poll for it. */
  private static final Duration START_UP = Duration.ofSeconds(5);

  /** What is answered while start-up waits for the operator's word. */
  private static final Pattern IN_DOUBT =
      Pattern.compile("GET /api/(jobs|indices(/[^/]+)?)|POST /api/source/confirm");

  private final Readiness readiness;

  ApiSetup(Readiness readiness) {
    this.readiness = readiness;
  }

  @Bean
  static JsonMapperBuilderCustomizer lowerCaseStates() {
    return builder -> builder.enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE);
  }

  @Bean
  static SimpleModule consoleWording() {
    return new SimpleModule("console wording").setSerializerModifier(new ConsoleWording());
  }

  @Bean
  static WebServerFactoryCustomizer<TomcatServletWebServerFactory> container() {
    return factory -> {
      // curl labels any body as a form, which Tomcat would then consume.
      factory.addConnectorCustomizers(connector -> connector.setParseBodyMethods(""));
      factory.addContextCustomizers(
          context -> {
            var host = (StandardHost) context.getParent();
            host.setErrorReportValveClass(ContainerProblems.class.getName());
            host.addValve(new ContainerProblems());
          });
    };
  }

  /** Bean Validation is here only for springdoc, and setting it up would slow every start. */
  @Override
  public Validator getValidator() {
    return Validator.forInstanceOf(Void.class, (value, errors) -> {});
  }

  /** A pending wait has a timeout of its own. */
  @Override
  public void configureAsyncSupport(AsyncSupportConfigurer async) {
    async.setDefaultTimeout(-1);
  }

  @Override
  public void addFormatters(FormatterRegistry registry) {
    registry.addConverter(
        String.class, Job.State.class, text -> Job.State.valueOf(text.toUpperCase(Locale.ROOT)));
    registry.addConverter(
        String.class,
        ReindexController.Switch.class,
        text -> ReindexController.Switch.valueOf(text.toUpperCase(Locale.ROOT)));
    registry.removeConvertible(String.class, Collection.class); // A comma in a filter is text.
  }

  @Override
  public void addInterceptors(InterceptorRegistry registry) {
    registry.addInterceptor(before(ApiSetup::limitBody));
    registry.addInterceptor(new KnownParameters()).addPathPatterns("/api/**");
    registry
        .addInterceptor(before(this::awaitStartUp))
        .addPathPatterns("/api/**")
        .excludePathPatterns("/api/indices/*/wait");
  }

  private static void limitBody(HttpServletRequest request) {
    if (request.getContentLengthLong() > LARGEST_BODY.toBytes()) {
      throw new ResponseStatusException(
          HttpStatus.CONTENT_TOO_LARGE,
          "The body is over %d MB. Send less in each call.".formatted(LARGEST_BODY.toMegabytes()));
    }
  }

  private void awaitStartUp(HttpServletRequest request) {
    BooleanSupplier allowedInDoubt =
        () ->
            readiness.doubt().isPresent()
                && IN_DOUBT.matcher(request.getMethod() + " " + request.getServletPath()).matches();
    if (!allowedInDoubt.getAsBoolean()
        && !readiness.await(START_UP)
        && !allowedInDoubt.getAsBoolean()) {
      throw new ResponseStatusException(
          HttpStatus.SERVICE_UNAVAILABLE,
          "The service is waiting for " + readiness.waitingFor() + ".");
    }
  }

  private static HandlerInterceptor before(Consumer<HttpServletRequest> check) {
    return new HandlerInterceptor() {
      @Override
      public boolean preHandle(
          HttpServletRequest request, HttpServletResponse response, Object handler) {
        check.accept(request);
        return true;
      }
    };
  }
}
