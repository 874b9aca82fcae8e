# promtool test rules alerts-test.yml
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: down once no instance reports an index
    interval: 1m
    input_series:
      - {series: 'up{job="searchsync", instance="a"}', values: 0x20}
      - {series: 'up{job="searchsync", instance="b"}', values: 1x20}
      - {series: 'searchsync_index_state{job="searchsync", instance="b", index="goods", state="live"}', values: 1x9 stale}
    alert_rule_test:
      - {alertname: SearchsyncDown, eval_time: 11m}
      - alertname: SearchsyncDown
        eval_time: 12m
        exp_alerts:
          - exp_labels: {job: searchsync, severity: critical}
            exp_annotations: &down
              summary: No instance of searchsync reports an index.
              runbook_url: docs/runbook.md#stalled

  - name: down when discovery finds no instance
    interval: 1m
    input_series:
      - {series: 'up{job="other"}', values: 1x5}
    alert_rule_test:
      - alertname: SearchsyncDown
        eval_time: 3m
        exp_alerts:
          - {exp_labels: {severity: critical}, exp_annotations: *down}

  - name: a lasting stall alerts once for all instances, and not also as lag
    interval: 1m
    input_series:
      - {series: 'searchsync_index_state{job="searchsync", instance="a", index="goods", state="stalled"}', values: 0 1 0 0 1x20}
      - {series: 'searchsync_index_state{job="searchsync", instance="b", index="goods", state="stalled"}', values: 0 1 0 0 1x20}
      - {series: 'searchsync_index_lag_seconds{job="searchsync", instance="a", index="goods"}', values: 0x3 60+60x20}
    alert_rule_test:
      - {alertname: SearchsyncStalled, eval_time: 5m}
      - alertname: SearchsyncStalled
        eval_time: 6m
        exp_alerts:
          - exp_labels: {job: searchsync, index: goods, severity: critical}
            exp_annotations:
              summary: Changes are not reaching goods.
              runbook_url: docs/runbook.md#stalled
      - {alertname: SearchsyncLagging, eval_time: 20m}

  - name: lag alerts unless it is brief or the index is paused
    interval: 1m
    input_series:
      - {series: 'searchsync_index_lag_seconds{job="searchsync", index="goods"}', values: 90x10}
      - {series: 'searchsync_index_state{job="searchsync", index="goods", state="paused"}', values: 0x10}
      - {series: 'searchsync_index_lag_seconds{job="searchsync", index="burst"}', values: 0x3 900x6}
      - {series: 'searchsync_index_lag_seconds{job="searchsync", index="resting"}', values: 900x10}
      - {series: 'searchsync_index_state{job="searchsync", index="resting", state="paused"}', values: 1x10}
    alert_rule_test:
      - alertname: SearchsyncLagging
        eval_time: 6m
        exp_alerts:
          - exp_labels: {job: searchsync, index: goods, severity: warning}
            exp_annotations:
              summary: goods is 1m 30s behind MySQL.
              runbook_url: docs/runbook.md#lagging

  - name: dead letters alert until they are gone
    interval: 1m
    input_series:
      - {series: 'searchsync_dead_letters{job="searchsync", instance="a", index="goods"}', values: 3x9 0}
      - {series: 'searchsync_dead_letters{job="searchsync", instance="b", index="goods"}', values: 3x9 0}
    alert_rule_test:
      - alertname: SearchsyncDeadLetters
        eval_time: 6m
        exp_alerts:
          - exp_labels: {job: searchsync, index: goods, severity: warning}
            exp_annotations:
              summary: goods has refused 3 documents.
              runbook_url: docs/runbook.md#dead-letters
      - {alertname: SearchsyncDeadLetters, eval_time: 10m}

  - name: repaired drift alerts for an hour, and unrepaired drift for as long as it lasts
    interval: 1m
    input_series:
      - {series: 'searchsync_reconcile_drift_total{job="searchsync", index="goods", kind="stale"}', values: 0x4 2x90}
      - {series: 'searchsync_reconcile_unrepaired{job="searchsync", index="goods"}', values: 0x69 1x25}
    alert_rule_test:
      - {alertname: SearchsyncDrift, eval_time: 4m}
      - alertname: SearchsyncDrift
        eval_time: 5m
        exp_alerts: &drift
          - exp_labels: {job: searchsync, index: goods, severity: warning}
            exp_annotations:
              summary: A reconcile pass found documents in goods that differ from MySQL.
              runbook_url: docs/runbook.md#drift
      - {alertname: SearchsyncDrift, eval_time: 68m}
      - {alertname: SearchsyncDrift, eval_time: 90m, exp_alerts: *drift}

  - name: a known dead letter, which passes count apart from drift, fires one alert
    interval: 1m
    input_series:
      - {series: 'searchsync_dead_letters{job="searchsync", index="goods"}', values: 1x480}
      - {series: 'searchsync_reconcile_drift_total{job="searchsync", index="goods", kind="missing"}', values: 0x480}
      - {series: 'searchsync_reconcile_unrepaired{job="searchsync", index="goods"}', values: 0x480}
      - {series: 'searchsync_reconcile_clean_age_seconds{job="searchsync", index="goods"}', values: 3540x480}
    alert_rule_test:
      - alertname: SearchsyncDeadLetters
        eval_time: 8h
        exp_alerts:
          - exp_labels: {job: searchsync, index: goods, severity: warning}
            exp_annotations:
              summary: goods has refused 1 documents.
              runbook_url: docs/runbook.md#dead-letters
      - {alertname: SearchsyncDrift, eval_time: 8h}
      - {alertname: SearchsyncNoRecentCleanPass, eval_time: 8h}

  - name: six hours without a clean pass
    interval: 1m
    input_series:
      - {series: 'searchsync_reconcile_clean_age_seconds{job="searchsync", index="goods"}', values: 21300+60x20}
    alert_rule_test:
      - {alertname: SearchsyncNoRecentCleanPass, eval_time: 10m}
      - alertname: SearchsyncNoRecentCleanPass
        eval_time: 15m
        exp_alerts:
          - exp_labels: {job: searchsync, index: goods, severity: warning}
            exp_annotations:
              summary: No pass has found goods equal to MySQL for 6h 10m 0s.
              runbook_url: docs/runbook.md#no-recent-clean-pass

  - name: lag eats up the binlog's retention, unless MySQL never purges or one index alone waits
    interval: 1m
    input_series:
      - {series: 'searchsync_binlog_retention_seconds{job="searchsync"}', values: 86400x10}
      - {series: 'searchsync_index_lag_seconds{job="searchsync", index="goods"}', values: 79200x10}
      - {series: 'searchsync_binlog_retention_seconds{job="searchsync-never"}', values: 0x10}
      - {series: 'searchsync_index_lag_seconds{job="searchsync-never", index="goods"}', values: 79200x10}
      - {series: 'searchsync_binlog_retention_seconds{job="searchsync-paused"}', values: 86400x10}
      - {series: 'searchsync_index_lag_seconds{job="searchsync-paused", index="goods"}', values: 79200x10}
      - {series: 'searchsync_index_lag_seconds{job="searchsync-paused", index="brands"}', values: 0x10}
    alert_rule_test:
      - alertname: SearchsyncBinlogRetentionShort
        eval_time: 6m
        exp_alerts:
          - exp_labels: {job: searchsync, severity: warning}
            exp_annotations:
              summary: If capture stops now, MySQL purges unread changes in 2h 0m 0s.
              runbook_url: docs/runbook.md#binlog-retention-running-short

  - name: a replica that is stopped alerts as that, and one that runs behind as lagging
    interval: 1m
    input_series:
      - {series: 'searchsync_replica_stopped{job="searchsync", role="scans", server="db-3:3306"}', values: 1x10}
      - {series: 'searchsync_replica_lag_seconds{job="searchsync", role="scans", server="db-3:3306"}', values: 300x10}
      - {series: 'searchsync_replica_stopped{job="searchsync", role="source", server="db-2:3306"}', values: 0x10}
      - {series: 'searchsync_replica_lag_seconds{job="searchsync", role="source", server="db-2:3306"}', values: 90x10}
    alert_rule_test:
      - alertname: SearchsyncReplicaStopped
        eval_time: 6m
        exp_alerts:
          - exp_labels: {job: searchsync, role: scans, server: "db-3:3306", severity: warning}
            exp_annotations:
              summary: Loads and passes are paused on db-3:3306.
              runbook_url: docs/runbook.md#a-replica-is-stopped-or-behind
      - alertname: SearchsyncReplicaLagging
        eval_time: 6m
        exp_alerts:
          - exp_labels: {job: searchsync, role: source, server: "db-2:3306", severity: warning}
            exp_annotations:
              summary: The replica db-2:3306 is 1m 30s behind.
              runbook_url: docs/runbook.md#a-replica-is-stopped-or-behind
