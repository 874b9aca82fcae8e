package io.searchsync.admin;

import io.swagger.v3.oas.annotations.OpenAPIDefinition;
import io.swagger.v3.oas.annotations.enums.SecuritySchemeType;
import io.swagger.v3.oas.annotations.info.Info;
import io.swagger.v3.oas.annotations.security.SecurityRequirement;
import io.swagger.v3.oas.annotations.security.SecurityScheme;
import io.swagger.v3.oas.annotations.servers.Server;
import io.swagger.v3.oas.models.media.Schema;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.springdoc.core.customizers.OpenApiCustomizer;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.DependsOn;
import org.springframework.context.annotation.Lazy;

/** The OpenAPI document, which springdoc derives from the controllers. */
@Configuration(proxyBeanMethods = false)
@OpenAPIDefinition(
    info =
        @Info(
            title = "searchsync",
            version = "1",
            description =
                "Every error is an RFC 9457 problem detail. A field with no value is null."),
    servers = @Server(url = "/"),
    security = @SecurityRequirement(name = "token"))
@SecurityScheme(name = "token", type = SecuritySchemeType.HTTP, scheme = "bearer")
class ApiDocument {
  /** Corrects what springdoc cannot see: our names of states, and values that are any JSON. */
  @Bean
  @Lazy
  @DependsOn(
      "modelConverterRegistrar") // Nothing else would wake it, and it unwraps ResponseEntity.
  OpenApiCustomizer asOnTheWire() {
    return api -> {
      api.getComponents().addSchemas("JsonNode", new Schema<>().description("Any JSON value"));
      for (Schema<?> type : api.getComponents().getSchemas().values()) {
        if (type.getProperties() != null) {
          type.getProperties().values().forEach(ApiDocument::lowerCaseEnum);
        }
      }
      api.getPaths().values().stream()
          .flatMap(path -> path.readOperations().stream())
          .flatMap(call -> Stream.ofNullable(call.getParameters()).flatMap(List::stream))
          .forEach(parameter -> lowerCaseEnum(parameter.getSchema()));
    };
  }

  @SuppressWarnings("unchecked") // The values of a Java enum are strings here.
  private static void lowerCaseEnum(Schema<?> schema) {
    if (schema.getEnum() != null) {
      if (schema.getDefault() != null) {
        schema.setDefault(schema.getDefault().toString().toLowerCase(Locale.ROOT));
      }
      ((Schema<String>) schema)
          .setEnum(
              schema.getEnum().stream()
                  .map(value -> value.toString().toLowerCase(Locale.ROOT))
                  .toList());
    }
  }

  /** Most runs never ask for the document, so start-up should not pay for it. */
  @Bean
  static BeanFactoryPostProcessor describeOnDemand() {
    return beans -> {
      for (String name : beans.getBeanDefinitionNames()) {
        BeanDefinition bean = beans.getBeanDefinition(name);
        String maker = bean.getFactoryBeanName();
        if ((maker == null ? name : maker).startsWith("org.springdoc.")) {
          bean.setLazyInit(true);
        }
      }
    };
  }
}
