apiVersion: v1
kind: Service
metadata:
  name: searchsync
  labels: {app.kubernetes.io/name: searchsync}
spec:
  # Headless, so that its DNS name lists every instance for Prometheus.
  clusterIP: None
  selector: {app.kubernetes.io/name: searchsync}
  ports:
    - {name: http, port: 8080, targetPort: http}
