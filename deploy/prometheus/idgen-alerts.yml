# Alerts on the starter's metrics. Route on the severity label: page, urgent or ticket.
# Each runbook annotation names its entry in docs/operations.md. Test with: promtool test rules idgen-alerts.test.yml
groups:
  - name: idgen
    rules:
      # The second operand detects conflicts from before the node's first scrape, which increase() ignores.
      - alert: IdgenWorkerConflict
        expr: |
          increase(idgen_worker_conflicts_total[10m]) > 0
          or (idgen_worker_conflicts_total > 0 unless last_over_time(idgen_worker_conflicts_total[1d] offset 10m))
        labels: { severity: page }
        annotations:
          summary: Another generator took over the worker of {{ $labels.instance }}.
          runbook: docs/operations.md#idgenworkerconflict

      # The metric excludes the round-trip time, so a slow store does not trigger this alert.
      - alert: IdgenClockDriftHigh
        expr: abs(idgen_clock_drift_seconds) > 0.1
        for: 2m
        labels: { severity: page }
        annotations:
          summary: The clock of {{ $labels.instance }} is more than 100 ms from the lease store's.
          runbook: docs/operations.md#idgenclockdrifthigh

      - alert: IdgenReserveRunningOut
        expr: |
          (
            predict_linear(idgen_reserve_left[5m], 3600) < 0
            or idgen_reserve_left < 0.2 * max_over_time(idgen_reserve_left[1d])
          )
          and ignoring (state) idgen_state{state="on_reserve"} == 1
        labels: { severity: page }
        annotations:
          summary: "{{ $labels.instance }} cannot renew its lease and will soon run out of ids."
          runbook: docs/operations.md#idgenreserverunningout

      - alert: IdgenCannotIssue
        expr: max without (state) (idgen_state{state="down"}) == 1
        for: 1m
        labels: { severity: page }
        annotations:
          summary: "{{ $labels.instance }} cannot issue ids."
          runbook: docs/operations.md#idgencannotissue

      # The second operand covers scrape intervals above 30 s.
      - alert: IdgenSequenceOverflows
        expr: |
          increase(idgen_sequence_overflows_total[1m]) > 10
          or rate(idgen_sequence_overflows_total[5m]) * 60 > 10
        labels: { severity: urgent }
        annotations:
          summary: The sequence of {{ $labels.instance }} overflows more than 10 times per minute.
          runbook: docs/operations.md#idgensequenceoverflows

      - alert: IdgenStoreOutOfReach
        expr: idgen_lease_failing == 1
        for: 5m
        labels: { severity: urgent }
        annotations:
          summary: "{{ $labels.instance }} has failed to renew its lease for 5 minutes."
          runbook: docs/operations.md#idgenstoreoutofreach

      - alert: IdgenClockSteppedBack
        expr: |
          increase(idgen_clock_steps_back_total[10m]) > 0
          or (idgen_clock_steps_back_total > 0 unless last_over_time(idgen_clock_steps_back_total[1d] offset 10m))
        labels: { severity: urgent }
        annotations:
          summary: The clock of {{ $labels.instance }} stepped back.
          runbook: docs/operations.md#idgenclocksteppedback

      - alert: IdgenClockDrift
        expr: abs(idgen_clock_drift_seconds) > 0.01
        for: 15m
        labels: { severity: ticket }
        annotations:
          summary: The clock of {{ $labels.instance }} is more than 10 ms from the lease store's.
          runbook: docs/operations.md#idgenclockdrift

      - alert: IdgenSlowRenewals
        expr: rate(idgen_lease_renewals_seconds_sum[10m]) / rate(idgen_lease_renewals_seconds_count[10m]) > 0.5
        for: 15m
        labels: { severity: ticket }
        annotations:
          summary: Renewals of {{ $labels.instance }} take more than half a second on average.
          runbook: docs/operations.md#idgenslowrenewals

      # Aggregated, so that it fires once per namespace instead of once per node.
      - alert: IdgenFewFreeWorkers
        expr: min by (job, lease_namespace) (idgen_workers_free / idgen_workers_pool) < 0.2
        for: 15m
        labels: { severity: ticket }
        annotations:
          summary: Fewer than 20% of the workers of namespace {{ $labels.lease_namespace }} are free.
          runbook: docs/operations.md#idgenfewfreeworkers
