package io.searchsync.admin;

import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.config.http.SessionCreationPolicy;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.authentication.AnonymousAuthenticationFilter;
import org.springframework.security.web.firewall.RequestRejectedHandler;

/**
 * Who may call what. There are no cookies or sessions, so no request can be forged from another
 * site.
 */
@Configuration(proxyBeanMethods = false)
class Security {
  /** Users' text is shown in the console, so nothing inline or from elsewhere may run there. */
  static final String CONTENT_POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
          + "frame-ancestors 'none'; base-uri 'none'; form-action 'none'";

  private static final String[] OPEN = {
    "/", "/index.html", "/console/**", "/webjars/**", "/_static/**", "/actuator/health/**"
  };
  private static final String BEARER = "Bearer ";

  @Bean
  SecurityFilterChain filterChain(HttpSecurity http, Tokens tokens) {
    return http.csrf(AbstractHttpConfigurer::disable)
        .headers(
            headers ->
                headers.contentSecurityPolicy(policy -> policy.policyDirectives(CONTENT_POLICY)))
        .logout(AbstractHttpConfigurer::disable)
        .requestCache(AbstractHttpConfigurer::disable)
        .sessionManagement(
            sessions -> sessions.sessionCreationPolicy(SessionCreationPolicy.STATELESS))
        .addFilterBefore(authenticate(tokens), AnonymousAuthenticationFilter.class)
        .authorizeHttpRequests(
            calls ->
                calls
                    .requestMatchers(HttpMethod.GET, OPEN)
                    .permitAll()
                    .requestMatchers(HttpMethod.HEAD, OPEN)
                    .permitAll()
                    .requestMatchers(HttpMethod.GET)
                    .authenticated()
                    .requestMatchers(HttpMethod.HEAD)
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
                          RawProblem.send(
                              response,
                              HttpStatus.UNAUTHORIZED,
                              "The token is missing or wrong. Send the header Authorization: Bearer TOKEN.");
                        })
                    .accessDeniedHandler(
                        (request, response, e) ->
                            RawProblem.send(
                                response,
                                HttpStatus.FORBIDDEN,
                                "The read-only token may not change anything. Use the admin token.")))
        .build();
  }

  @Bean
  RequestRejectedHandler firewallProblems() {
    return (request, response, e) ->
        RawProblem.send(response, HttpStatus.BAD_REQUEST, ContainerProblems.MALFORMED);
  }

  private static Filter authenticate(Tokens tokens) {
    return (request, response, chain) -> {
      String header = ((HttpServletRequest) request).getHeader(HttpHeaders.AUTHORIZATION);
      if (header != null && header.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
        tokens
            .roleOf(header.substring(BEARER.length()).strip())
            .ifPresent(
                role -> {
                  request.setAttribute(AuditLog.ROLE, role);
                  SecurityContextHolder.getContext()
                      .setAuthentication(
                          UsernamePasswordAuthenticationToken.authenticated(
                              role, null, AuthorityUtils.createAuthorityList(role)));
                });
      }
      chain.doFilter(request, response);
    };
  }
}
