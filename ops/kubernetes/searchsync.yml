# The variables come from the Secret named searchsync.
searchsync:
  mysql:
    host: mysql
    database: shop
    user: searchsync
    password: ${MYSQL_PASSWORD}
  # So that nothing is written to that server. With one replica, `store: embedded` needs no other.
  # state: {store: mysql, host: mysql-ops, user: searchsync, password: "${STATE_PASSWORD}"}
  elasticsearch:
    url: http://elasticsearch:9200
  kafka:
    # With one replica, leave this section out to use the embedded broker.
    bootstrap-servers: kafka:9092
  admin:
    token: ${ADMIN_TOKEN}
    read-only-token: ${METRICS_TOKEN}
  indices-dir: /etc/searchsync-indices
logging:
  structured:
    format:
      console: ecs
