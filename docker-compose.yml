# The sample shop with everything around it: docker compose up --build --wait
# It is for trying searchsync. Its passwords are public, so every port stays on loopback.
name: searchsync

x-health: &health
  interval: 5s
  timeout: 10s
  retries: 6
  start_period: 2m

x-metrics-token: &metrics-token ${METRICS_TOKEN:-sample-shop-metrics}

services:
  mysql:
    image: mysql:8.4.5
    environment:
      MYSQL_ROOT_PASSWORD: sample-shop
      MYSQL_DATABASE: shop
    ports: ["127.0.0.1:3306:3306"]
    volumes:
      - mysql:/var/lib/mysql
      - ./ops/sample-shop/shop.sql:/docker-entrypoint-initdb.d/1-shop.sql:ro
      - ./ops/compose/account.sql:/docker-entrypoint-initdb.d/2-account.sql:ro
    healthcheck:
      <<: *health
      # Over TCP, which the server that runs the init scripts does not listen on.
      test: [CMD, mysqladmin, ping, --host=127.0.0.1, --silent]

  kafka:
    image: apache/kafka:4.4.0
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_HEAP_OPTS: -Xmx512m
    volumes: [kafka:/var/lib/kafka/data]
    healthcheck:
      <<: *health
      test: [CMD, nc, -z, 127.0.0.1, "9092"]

  elasticsearch:
    image: docker.elastic.co/elasticsearch/elasticsearch:8.19.21
    environment:
      discovery.type: single-node
      xpack.security.enabled: "false"
      cluster.routing.allocation.disk.threshold_enabled: "false"
      ES_JAVA_OPTS: -Xms1g -Xmx1g
    ports: ["127.0.0.1:9200:9200"]
    volumes: [elasticsearch:/usr/share/elasticsearch/data]
    healthcheck:
      <<: *health
      test: [CMD, curl, -fsS, "http://127.0.0.1:9200/_cluster/health?wait_for_status=yellow&timeout=5s"]

  searchsync:
    build:
      context: .
      dockerfile: ops/Dockerfile
    environment:
      METRICS_TOKEN: *metrics-token
    ports: ["127.0.0.1:8080:8080"]
    volumes:
      - searchsync:/var/lib/searchsync
      - ./ops/compose/searchsync.yml:/etc/searchsync/searchsync.yml:ro
      - ./ops/sample-shop/indices:/etc/searchsync/indices:ro
    depends_on:
      mysql: {condition: service_healthy}
      kafka: {condition: service_healthy}
      elasticsearch: {condition: service_healthy}
    restart: unless-stopped
    stop_grace_period: 1m
    # The health check is the image's own.

  prometheus:
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - prometheus:/prometheus
      - ./ops/prometheus/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./ops/prometheus/alerts.yml:/etc/prometheus/alerts.yml:ro
    configs:
      - {source: metrics-token, target: /etc/prometheus/searchsync-token}
    healthcheck:
      <<: *health
      test: [CMD, wget, -q, --spider, "http://127.0.0.1:9090/-/ready"]

  grafana:
    image: grafana/grafana:12.1.0
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/searchsync.json
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./ops/grafana/provisioning:/etc/grafana/provisioning:ro
      - ./ops/grafana/searchsync.json:/etc/grafana/dashboards/searchsync.json:ro
    depends_on:
      prometheus: {condition: service_healthy}
    healthcheck:
      <<: *health
      test: [CMD, wget, -q, --spider, "http://127.0.0.1:3000/api/health"]

configs:
  metrics-token:
    content: *metrics-token

volumes:
  mysql:
  kafka:
  elasticsearch:
  searchsync:
  prometheus:
