package io.searchsync.admin;

import io.swagger.v3.oas.annotations.OpenAPIDefinition;
import io.swagger.v3.oas.annotations.enums.SecuritySchemeType;
import io.swagger.v3.oas.annotations.info.Info;
import io.swagger.v3.oas.annotations.security.SecurityRequirement;
import io.swagger.v3.oas.annotations.security.SecurityScheme;
import io.swagger.v3.oas.annotations.servers.Server;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The OpenAPI document, which springdoc derives from the controllers. */
@Configuration(proxyBeanMethods = false)
@OpenAPIDefinition(
    info =
        @Info(
            title = "searchsync",
            version = "1",
            description = "Every error is an RFC 9457 problem detail."),
    servers = @Server(url = "/"),
    security = @SecurityRequirement(name = "token"))
@SecurityScheme(name = "token", type = SecuritySchemeType.HTTP, scheme = "bearer")
class ApiDocument {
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
