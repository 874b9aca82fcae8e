searchsync:
  mysql:
    host: mysql
    database: shop
    user: searchsync
    password: sample-shop
  elasticsearch:
    url: http://elasticsearch:9200
  kafka:
    bootstrap-servers: kafka:9092
  admin:
    read-only-token: ${METRICS_TOKEN}
