apiVersion: 1
providers:
  - name: searchsync
    type: file
    options: {path: /etc/grafana/dashboards}
