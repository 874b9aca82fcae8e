# A StatefulSet, since each instance keeps its identity in a data folder of its own.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: searchsync
spec:
  serviceName: searchsync
  replicas: 2
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app.kubernetes.io/name: searchsync}
  template:
    metadata:
      labels: {app.kubernetes.io/name: searchsync}
    spec:
      automountServiceAccountToken: false
      # Service links would set SEARCHSYNC_* variables, which are where settings come from.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: searchsync
          image: searchsync
          envFrom:
            - secretRef: {name: searchsync}
          ports:
            - {name: http, containerPort: 8080}
          resources:
            requests: {cpu: "1", memory: 1Gi}
            limits: {memory: 1280Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          # No probe looks at MySQL, Kafka or Elasticsearch: a restart would mend none of them, and
          # the console must stay reachable to say which is down.
          startupProbe:
            httpGet: {path: /actuator/health/liveness, port: http}
            periodSeconds: 2
            failureThreshold: 90
          livenessProbe:
            httpGet: {path: /actuator/health/liveness, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /actuator/health/readiness, port: http}
            timeoutSeconds: 5
          volumeMounts:
            - {name: config, mountPath: /etc/searchsync, readOnly: true}
            - {name: indices, mountPath: /etc/searchsync-indices, readOnly: true}
            - {name: data, mountPath: /var/lib/searchsync}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: config, configMap: {name: searchsync-config}}
        - {name: indices, configMap: {name: searchsync-indices}}
        - {name: tmp, emptyDir: {}}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
