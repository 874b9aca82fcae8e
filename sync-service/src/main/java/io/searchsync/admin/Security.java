package io.searchsync.admin;

import io.searchsync.runtime.Json;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.config.http.SessionCreationPolicy;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.authentication.AnonymousAuthenticationFilter;

/**
 * Who may call what. There are no cookies or sessions, so no request can be forged from another
 * site.
 */
@Configuration(proxyBeanMethods = false)
class Security {
  private static final String BEARER = "Bearer ";

  @Bean
  SecurityFilterChain filterChain(HttpSecurity http, Tokens tokens) {
    return http.csrf(AbstractHttpConfigurer::disable)
        .logout(AbstractHttpConfigurer::disable)
        .requestCache(AbstractHttpConfigurer::disable)
        .sessionManagement(
            sessions -> sessions.sessionCreationPolicy(SessionCreationPolicy.STATELESS))
        .addFilterBefore(authenticate(tokens), AnonymousAuthenticationFilter.class)
        .authorizeHttpRequests(
            calls ->
                calls
                    .dispatcherTypeMatchers(DispatcherType.ERROR)
                    .permitAll()
                    .requestMatchers(HttpMethod.GET, "/actuator/health/**")
                    .permitAll()
                    .requestMatchers(HttpMethod.GET)
                    .authenticated()
                    .requestMatchers(HttpMethod.POST, "/api/indices/*/wait")
                    .authenticated()
                    .anyRequest()
                    .hasAuthority(Tokens.ADMIN))
        .exceptionHandling(
            errors ->
                errors
                    .authenticationEntryPoint(
                        (request, response, e) -> {
                          response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
                          refuse(
                              response,
                              HttpStatus.UNAUTHORIZED,
                              "The token is missing or wrong. Send the header Authorization: Bearer TOKEN.");
                        })
                    .accessDeniedHandler(
                        (request, response, e) ->
                            refuse(
                                response,
                                HttpStatus.FORBIDDEN,
                                "The read-only token may not change anything. Use the admin token.")))
        .build();
  }

  private static Filter authenticate(Tokens tokens) {
    return (request, response, chain) -> {
      String header = ((HttpServletRequest) request).getHeader(HttpHeaders.AUTHORIZATION);
      if (header != null && header.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
        tokens
            .roleOf(header.substring(BEARER.length()).strip())
            .ifPresent(
                role ->
                    SecurityContextHolder.getContext()
                        .setAuthentication(
                            UsernamePasswordAuthenticationToken.authenticated(
                                role, null, AuthorityUtils.createAuthorityList(role))));
      }
      chain.doFilter(request, response);
    };
  }

  private static void refuse(HttpServletResponse response, HttpStatus status, String detail)
      throws IOException {
    response.setStatus(status.value());
    response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
    Json.MAPPER.writeValue(
        response.getOutputStream(),
        Map.of("title", status.getReasonPhrase(), "status", status.value(), "detail", detail));
  }
}
