# Every instance reports every index, so the rules take the worst report of each job.
groups:
  - name: searchsync
    rules:
      - alert: SearchsyncDown
        # An instance that is still waiting for its servers answers, but reports no index.
        expr: |
          max by (job) (up{job=~"searchsync.*"})
            unless max by (job) (searchsync_index_state)
            or absent(up{job=~"searchsync.*"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No instance of {{ or $labels.job "searchsync" }} reports an index.
          runbook_url: docs/runbook.md#stalled

      - alert: SearchsyncStalled
        expr: max by (job, index) (searchsync_index_state{state="stalled"}) == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Changes are not reaching {{ $labels.index }}.
          runbook_url: docs/runbook.md#stalled

      - alert: SearchsyncLagging
        expr: |
          max by (job, index) (searchsync_index_lag_seconds) > 60
            unless max by (job, index) (searchsync_index_state{state=~"stalled|paused"}) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.index }} is {{ $value | humanizeDuration }} behind MySQL."
          runbook_url: docs/runbook.md#lagging

      - alert: SearchsyncDeadLetters
        expr: max by (job, index) (searchsync_dead_letters) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.index }} has refused {{ $value }} documents."
          runbook_url: docs/runbook.md#dead-letters

      - alert: SearchsyncDrift
        # Neither metric counts known dead letters, which have the alert above.
        expr: |
          sum by (job, index) (increase(searchsync_reconcile_drift_total[1h])) > 0
            or max by (job, index) (searchsync_reconcile_unrepaired) > 0
        labels: {severity: warning}
        annotations:
          summary: A reconcile pass found documents in {{ $labels.index }} that differ from MySQL.
          runbook_url: docs/runbook.md#drift

      - alert: SearchsyncNoRecentCleanPass
        # Passes run hourly by default. Raise this if yours run less often.
        expr: max by (job, index) (searchsync_reconcile_clean_age_seconds) > 6 * 3600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: No pass has found {{ $labels.index }} equal to MySQL for {{ $value | humanizeDuration }}.
          runbook_url: docs/runbook.md#no-recent-clean-pass

      - alert: SearchsyncBinlogRetentionShort
        # A retention of 0 means that MySQL never purges. A paused index waits in Kafka, not in the binlog.
        expr: |
          min by (job) (searchsync_binlog_retention_seconds > 0)
            - min by (job) (searchsync_index_lag_seconds) < 6 * 3600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: If capture stops now, MySQL purges unread changes in {{ $value | humanizeDuration }}.
          runbook_url: docs/runbook.md#binlog-retention-running-short

      - alert: SearchsyncReplicaStopped
        expr: max by (job, role, server) (searchsync_replica_stopped) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: '{{ if eq $labels.role "scans" }}Loads and passes are paused on{{ else }}Replication has stopped on{{ end }} {{ $labels.server }}.'
          runbook_url: docs/runbook.md#a-replica-is-stopped-or-behind

      - alert: SearchsyncReplicaLagging
        expr: |
          max by (job, role, server) (searchsync_replica_lag_seconds) > 20
            unless max by (job, role, server) (searchsync_replica_stopped) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The replica {{ $labels.server }} is {{ $value | humanizeDuration }} behind.
          runbook_url: docs/runbook.md#a-replica-is-stopped-or-behind
