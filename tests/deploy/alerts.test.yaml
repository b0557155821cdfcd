# For `promtool test rules`. Each alert has a series that fires it and one that must not.
rule_files: [../../deploy/helm/monitoring/alerts.yaml]
evaluation_interval: 1m
tests:
  - name: a sidecar that is down, beside one that is up and another program that is down
    interval: 1m
    input_series:
      - { series: 'up{job="holdshort",instance="bad"}', values: 1 0+0x9 }
      - { series: 'up{job="holdshort",instance="good"}', values: 1 0 1+0x8 }
      - { series: 'up{job="other",instance="bad"}', values: 0+0x10 }
    promql_expr_test:
      - expr: count by (alertname, instance, job) (ALERTS{alertstate="firing"})
        eval_time: 4m
        exp_samples:
          - { labels: '{alertname="HoldshortDown",instance="bad",job="holdshort"}', value: 1 }

  - name: no sidecar at all
    interval: 1m
    input_series:
      - { series: 'up{job="other"}', values: 1+0x10 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 4m
        exp_samples:
          - { labels: '{alertname="HoldshortDown"}', value: 1 }

  - name: each fault fires its alert, and a healthy sidecar fires none
    interval: 1m
    input_series:
      - { series: 'up{job="holdshort-bad"}', values: 1+0x30 }
      - { series: 'holdshort_ledger_available{job="holdshort-bad"}', values: 1+0x9 0+0x20 }
      - { series: 'holdshort_policy_reload_failing{job="holdshort-bad"}', values: 1+0x30 }
      - { series: 'holdshort_holds{job="holdshort-bad"}', values: 81+0x30 }
      - { series: 'holdshort_max_holds{job="holdshort-bad"}', values: 100+0x30 }
      - { series: 'holdshort_commit_seconds_bucket{job="holdshort-bad",le="0.2048"}', values: 0+90x30 }
      - { series: 'holdshort_commit_seconds_bucket{job="holdshort-bad",le="0.4096"}', values: 0+100x30 }
      - { series: 'holdshort_commit_seconds_bucket{job="holdshort-bad",le="+Inf"}', values: 0+100x30 }
      - { series: 'holdshort_decisions_total{job="holdshort-bad",code=""}', values: 0+90x30 }
      - { series: 'holdshort_decisions_total{job="holdshort-bad",code="clearance_timeout"}', values: 0+10x30 }
      - { series: 'holdshort_decisions_total{job="holdshort-bad",code="halted"}', values: 0+1x30 }
      - { series: 'holdshort_decisions_total{job="holdshort-bad",code="outcome_unknown"}', values: 0+0x15 1+0x14 }
      - { series: 'holdshort_clearances_refused_total{job="holdshort-bad",code="bad_signature"}', values: 0+0x15 1+0x14 }

      - { series: 'up{job="holdshort-good"}', values: 1+0x30 }
      - { series: 'holdshort_ledger_available{job="holdshort-good"}', values: 1+0x19 0 1+0x9 }
      - { series: 'holdshort_policy_reload_failing{job="holdshort-good"}', values: 1+0x9 0+0x20 }
      - { series: 'holdshort_holds{job="holdshort-good"}', values: 79+0x30 }
      - { series: 'holdshort_max_holds{job="holdshort-good"}', values: 100+0x30 }
      - { series: 'holdshort_commit_seconds_bucket{job="holdshort-good",le="0.2048"}', values: 0+999x30 }
      - { series: 'holdshort_commit_seconds_bucket{job="holdshort-good",le="0.4096"}', values: 0+1000x30 }
      - { series: 'holdshort_commit_seconds_bucket{job="holdshort-good",le="+Inf"}', values: 0+1000x30 }
      - { series: 'holdshort_decisions_total{job="holdshort-good",code=""}', values: 0+90x30 }
      - { series: 'holdshort_decisions_total{job="holdshort-good",code="clearance_timeout"}', values: 0+1x30 }
      - { series: 'holdshort_decisions_total{job="holdshort-good",code="guardrail_denied"}', values: 0+50x30 }
      - { series: 'holdshort_decisions_total{job="holdshort-good",code="overloaded"}', values: 0+0x17 5+0x12 }
      - { series: 'holdshort_decisions_total{job="holdshort-good",code="outcome_unknown"}', values: 3+0x30 }
      - { series: 'holdshort_clearances_refused_total{job="holdshort-good",code="expired"}', values: 0+1x30 }
    promql_expr_test:
      - expr: count by (alertname, job) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - { labels: '{alertname="HoldshortLedgerUnavailable",job="holdshort-bad"}', value: 1 }
          - { labels: '{alertname="HoldshortCommitsSlow",job="holdshort-bad"}', value: 1 }
          - { labels: '{alertname="HoldshortPolicyNotReloaded",job="holdshort-bad"}', value: 1 }
          - { labels: '{alertname="HoldshortHoldsNearLimit",job="holdshort-bad"}', value: 1 }
          - { labels: '{alertname="HoldshortGuardrailsSilent",job="holdshort-bad"}', value: 1 }
          - { labels: '{alertname="HoldshortRefusingRequests",job="holdshort-bad"}', value: 1 }
          - { labels: '{alertname="HoldshortOutcomeUnknown",job="holdshort-bad"}', value: 1 }
          - { labels: '{alertname="HoldshortClearancesRefused",job="holdshort-bad"}', value: 1 }
