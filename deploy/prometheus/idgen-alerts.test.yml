# Each test has nodes on both sides of an alert's threshold, and asserts which alerts fire for each node.
rule_files: [idgen-alerts.yml]
evaluation_interval: 30s
tests:
  - name: a conflict pages, even if it precedes the first scrape, and then resolves
    interval: 30s
    input_series:
      - series: idgen_worker_conflicts_total{instance="healthy"}
        values: 0x60
      - series: idgen_worker_conflicts_total{instance="affected"}
        values: 0x4 1x56
      - series: idgen_worker_conflicts_total{instance="before-first-scrape"}
        values: _x4 1x56
    promql_expr_test:
      - eval_time: 1m
        expr: &firing count by (alertname, severity, instance) (ALERTS{alertstate="firing"})
        exp_samples: []
      - eval_time: 3m
        expr: *firing
        exp_samples:
          - { value: 1, labels: '{alertname="IdgenWorkerConflict", severity="page", instance="affected"}' }
          - { value: 1, labels: '{alertname="IdgenWorkerConflict", severity="page", instance="before-first-scrape"}' }
      - eval_time: 20m
        expr: *firing
        exp_samples: []

  - name: a backward clock step is urgent, even if it precedes the first scrape, and then resolves
    interval: 30s
    input_series:
      - series: idgen_clock_steps_back_total{instance="healthy"}
        values: 0x60
      - series: idgen_clock_steps_back_total{instance="affected"}
        values: 0x4 1x56
      - series: idgen_clock_steps_back_total{instance="before-first-scrape"}
        values: _x4 1x56
    promql_expr_test:
      - eval_time: 1m
        expr: *firing
        exp_samples: []
      - eval_time: 3m
        expr: *firing
        exp_samples:
          - { value: 1, labels: '{alertname="IdgenClockSteppedBack", severity="urgent", instance="affected"}' }
          - { value: 1, labels: '{alertname="IdgenClockSteppedBack", severity="urgent", instance="before-first-scrape"}' }
      - eval_time: 20m
        expr: *firing
        exp_samples: []

  - name: drift over 100 ms pages and over 10 ms is a ticket, in either direction, except for a single sample
    interval: 30s
    input_series:
      - series: idgen_clock_drift_seconds{instance="synchronized"}
        values: 0.01x60
      - series: idgen_clock_drift_seconds{instance="medium-drift"}
        values: -0.1x60
      - series: idgen_clock_drift_seconds{instance="ahead"}
        values: 0.101x60
      - series: idgen_clock_drift_seconds{instance="behind"}
        values: -0.101x60
      - series: idgen_clock_drift_seconds{instance="single-sample"}
        values: 0x4 3 0x55
    promql_expr_test:
      - eval_time: 3m
        expr: *firing
        exp_samples:
          - { value: 1, labels: '{alertname="IdgenClockDriftHigh", severity="page", instance="ahead"}' }
          - { value: 1, labels: '{alertname="IdgenClockDriftHigh", severity="page", instance="behind"}' }
      - eval_time: 16m
        expr: *firing
        exp_samples:
          - { value: 1, labels: '{alertname="IdgenClockDriftHigh", severity="page", instance="ahead"}' }
          - { value: 1, labels: '{alertname="IdgenClockDriftHigh", severity="page", instance="behind"}' }
          - { value: 1, labels: '{alertname="IdgenClockDrift", severity="ticket", instance="medium-drift"}' }
          - { value: 1, labels: '{alertname="IdgenClockDrift", severity="ticket", instance="ahead"}' }
          - { value: 1, labels: '{alertname="IdgenClockDrift", severity="ticket", instance="behind"}' }

  - name: a slow round trip is a ticket and does not page
    interval: 30s
    input_series:
      - series: idgen_clock_drift_seconds{instance="slow"}
        values: 0x60
      - series: idgen_lease_renewals_seconds_count{instance="slow"}
        values: 1+1x60
      - series: idgen_lease_renewals_seconds_sum{instance="slow"}
        values: 0+0.6x60
      - series: idgen_lease_renewals_seconds_count{instance="fast"}
        values: 1+1x60
      - series: idgen_lease_renewals_seconds_sum{instance="fast"}
        values: 0+0.4x60
    promql_expr_test:
      - eval_time: 10m
        expr: *firing
        exp_samples: []
      - eval_time: 20m
        expr: *firing
        exp_samples:
          - { value: 1, labels: '{alertname="IdgenSlowRenewals", severity="ticket", instance="slow"}' }

  - name: a reserve pages when it will last less than an hour or is 80% used
    interval: 30s
    input_series:
      - series: idgen_reserve_left{instance="high-rate"}
        values: 245000000-3000000x20
      - series: idgen_state{instance="high-rate", state="on_reserve"}
        values: 1x20
      - series: idgen_reserve_left{instance="low-rate"}
        values: 245000000-30000x20
      - series: idgen_state{instance="low-rate", state="on_reserve"}
        values: 1x20
      - series: idgen_reserve_left{instance="low"}
        values: 245000000 40000000x20
      - series: idgen_state{instance="low", state="on_reserve"}
        values: 1x20
      - series: idgen_reserve_left{instance="suspended"}
        values: 245000000x15 0x5
      - series: idgen_state{instance="suspended", state="on_reserve"}
        values: 0x20
    promql_expr_test:
      - eval_time: 10m
        expr: *firing
        exp_samples:
          - { value: 1, labels: '{alertname="IdgenReserveRunningOut", severity="page", instance="high-rate"}' }
          - { value: 1, labels: '{alertname="IdgenReserveRunningOut", severity="page", instance="low"}' }

  - name: a generator that stays down pages
    interval: 30s
    input_series:
      - series: idgen_state{instance="down", state="down"}
        values: 0 1x10
      - series: idgen_state{instance="transient", state="down"}
        values: 0 0 0 0 1 0x6
    promql_expr_test:
      - eval_time: 2m
        expr: *firing
        exp_samples:
          - { value: 1, labels: '{alertname="IdgenCannotIssue", severity="page", instance="down"}' }

  - name: more than 10 overflows per minute are urgent
    interval: 15s
    input_series:
      - series: idgen_sequence_overflows_total{instance="nine"}
        values: 0+2.25x40
      - series: idgen_sequence_overflows_total{instance="twelve"}
        values: 0+3x40
      - series: idgen_sequence_overflows_total{instance="burst"}
        values: 0x37 12x2
    promql_expr_test:
      - eval_time: 10m
        expr: *firing
        exp_samples:
          - { value: 1, labels: '{alertname="IdgenSequenceOverflows", severity="urgent", instance="twelve"}' }
          - { value: 1, labels: '{alertname="IdgenSequenceOverflows", severity="urgent", instance="burst"}' }

  - name: overflows are detected with a long scrape interval
    interval: 2m
    input_series:
      - series: idgen_sequence_overflows_total{instance="nine"}
        values: 0+18x5
      - series: idgen_sequence_overflows_total{instance="twelve"}
        values: 0+24x5
    promql_expr_test:
      - eval_time: 8m
        expr: *firing
        exp_samples:
          - { value: 1, labels: '{alertname="IdgenSequenceOverflows", severity="urgent", instance="twelve"}' }

  - name: an unreachable store is urgent after 5 minutes
    interval: 30s
    input_series:
      - series: idgen_lease_failing{instance="unreachable"}
        values: 0 0 1x20
      - series: idgen_lease_failing{instance="recovered"}
        values: 0 0 1x8 0x12
    promql_expr_test:
      - eval_time: 5m30s
        expr: *firing
        exp_samples: []
      - eval_time: 6m
        expr: *firing
        exp_samples:
          - { value: 1, labels: '{alertname="IdgenStoreOutOfReach", severity="urgent", instance="unreachable"}' }

  - name: few free workers raise one ticket per namespace, ignoring a node that reports NaN
    interval: 30s
    input_series:
      - series: idgen_workers_free{instance="a", lease_namespace="full"}
        values: 6x40
      - series: idgen_workers_pool{instance="a", lease_namespace="full"}
        values: 32x40
      - series: idgen_workers_free{instance="b", lease_namespace="full"}
        values: 6x40
      - series: idgen_workers_pool{instance="b", lease_namespace="full"}
        values: 32x40
      - series: idgen_workers_free{instance="c", lease_namespace="full"}
        values: NaN _x8 NaN _x8 NaN _x8 NaN _x8 NaN
      - series: idgen_workers_pool{instance="c", lease_namespace="full"}
        values: 32x40
      - series: idgen_workers_free{instance="d", lease_namespace="spare-capacity"}
        values: 7x40
      - series: idgen_workers_pool{instance="d", lease_namespace="spare-capacity"}
        values: 32x40
    promql_expr_test:
      - eval_time: 10m
        expr: *firing
        exp_samples: []
      - eval_time: 16m
        expr: *firing
        exp_samples:
          - { value: 1, labels: '{alertname="IdgenFewFreeWorkers", severity="ticket"}' }
