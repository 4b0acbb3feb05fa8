# Each `runbook_url` is relative to the root of Playbus's repository. Put the address of your copy
# in front of it. The rules take all that a Prometheus scrapes for one installation.
groups:
  - name: playbus
    rules:
      - alert: PlaybusDown
        expr: absent(playbus_service_up)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: 'No Playbus gateway is being scraped.'
          runbook_url: docs/operations.md#playbusdown

      - alert: PlaybusServiceDown
        expr: max by (service) (playbus_service_up) == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: 'No replica of {{ $labels.service }} answers.'
          runbook_url: docs/operations.md#playbusservicedown

      - alert: PlaybusMetricsMissing
        expr: max by (source) (playbus_metrics_source_up) == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: 'The gauges of "{{ $labels.source }}" cannot be read from PostgreSQL.'
          runbook_url: docs/operations.md#playbusmetricsmissing

      - alert: PlaybusConsumerBehind
        expr: max by (consumer) (playbus_consumer_lag_seconds) > 60
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.consumer }} is {{ $value | humanizeDuration }} behind the log.'
          runbook_url: docs/operations.md#playbusconsumerbehind

      - alert: PlaybusRunsStuck
        expr: max(playbus_runs_overdue) > 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: '{{ $value }} runs should have gone on, and have not.'
          runbook_url: docs/operations.md#playbusrunsstuck

      - alert: PlaybusDeadLetters
        expr: max by (consumer) (playbus_dead_letters) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.consumer }} has {{ $value }} dead letters.'
          runbook_url: docs/operations.md#playbusdeadletters

      - alert: PlaybusRunsFailing
        expr: |
          sum(rate(playbus_runs_finished_total{status="failed"}[10m]))
            / sum(rate(playbus_runs_finished_total[10m])) > 0.1
          and sum(increase(playbus_runs_finished_total{status="failed"}[10m])) >= 5
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: '{{ $value | humanizePercentage }} of runs fail.'
          runbook_url: docs/operations.md#playbusrunsfailing

      - alert: PlaybusStepsSlow
        expr: |
          histogram_quantile(0.95, sum by (le, verb) (
            rate(playbus_step_duration_seconds_bucket{verb!="agent.turn"}[10m])
          )) > 10
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: 'One {{ $labels.verb }} step in twenty takes over {{ $value | humanizeDuration }}.'
          runbook_url: docs/operations.md#playbusstepsslow

      - alert: PlaybusApprovalsWaiting
        expr: max(playbus_approvals_oldest_seconds) > 2 * 86400
        for: 15m
        labels: { severity: info }
        annotations:
          summary: 'A proposal has waited for {{ $value | humanizeDuration }}.'
          runbook_url: docs/operations.md#playbusapprovalswaiting

      - alert: PlaybusOverloaded
        expr: |
          sum(rate(playbus_http_responses_total{status=~"429|503"}[5m]))
            / sum(rate(playbus_http_responses_total[5m])) > 0.05
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: 'The gateway turns away {{ $value | humanizePercentage }} of requests.'
          runbook_url: docs/operations.md#playbusoverloaded

      - alert: PlaybusInternalErrors
        expr: sum(increase(playbus_http_responses_total{status="500"}[10m])) > 0
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: 'The gateway has answered 500.'
          runbook_url: docs/operations.md#playbusinternalerrors

      - alert: PlaybusEventLoopBlocked
        expr: nodejs_eventloop_lag_p99_seconds > 0.5 and on (job, instance) playbus_heap_limit_bytes
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.instance }} has no processor time to spare.'
          runbook_url: docs/operations.md#playbuseventloopblocked

      - alert: PlaybusMemoryHigh
        expr: nodejs_heap_size_used_bytes / on (job, instance) playbus_heap_limit_bytes > 0.85
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.instance }} uses {{ $value | humanizePercentage }} of its heap limit.'
          runbook_url: docs/operations.md#playbusmemoryhigh
