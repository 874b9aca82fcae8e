global:
  scrape_interval: 10s
  evaluation_interval: 10s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: searchsync
    metrics_path: /actuator/prometheus
    # Holds the value of searchsync.admin.read-only-token.
    authorization: {credentials_file: searchsync-token}
    static_configs:
      - targets: ["searchsync:8080"]
