server:
  address: 127.0.0.1
  shutdown: immediate
  max-http-request-header-size: 64KB # A search's cursor grows with the index's shards.
  tomcat:
    max-swallow-size: 32MB # So that a client that sends too much reads the 413, not a reset.
    max-http-response-header-size: 128KB # A Link header repeats the query.
spring:
  main:
    banner-mode: "off"
    log-startup-info: false
  mvc:
    formcontent:
      filter:
        enabled: false
  servlet:
    multipart:
      enabled: false
  autoconfigure:
    exclude:
      - org.springframework.boot.security.autoconfigure.UserDetailsServiceAutoConfiguration
      - org.springframework.boot.validation.autoconfigure.ValidationAutoConfiguration
      - org.springframework.boot.webmvc.autoconfigure.error.ErrorMvcAutoConfiguration
springdoc:
  api-docs:
    path: /api/openapi.json
  default-produces-media-type: application/json
management:
  endpoints:
    web:
      exposure:
        include: health,prometheus
  endpoint:
    health:
      probes:
        enabled: true
  health:
    diskspace:
      enabled: false
logging:
  pattern:
    console: "%d{yyyy-MM-dd'T'HH:mm:ss.SSSXXX} %-5level %msg%n"
  level:
    root: warn
    io.searchsync: info
    # The service reports these libraries' failures itself, once and in the operator's words.
    # Debezium and the binlog client would also quote statements, which can hold passwords.
    io.debezium: "off"
    com.github.shyiko: "off"
    com.zaxxer.hikari: "off"
    co.elastic.clients: "off"
    org.apache.hc: "off"
    org.apache.kafka: "off"
    kafka: "off"
    state.change: "off"
    org.flywaydb: error
    org.springdoc: error
    org.springframework.boot.SpringApplication: "off"
    org.springframework.boot.diagnostics: "off"
    org.springframework.transaction: "off"
    org.springframework.web.servlet: error
