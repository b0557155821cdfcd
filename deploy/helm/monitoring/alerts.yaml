# Prometheus alerts for Holdshort. docs/operating.md says what to do about each.
# They select the jobs that have "holdshort" in their name. The chart narrows that to its release.
groups:
  - name: holdshort
    rules:
      - alert: HoldshortDown
        expr: up{job=~".*holdshort.*"} == 0 or absent(up{job=~".*holdshort.*"})
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: A sidecar cannot be scraped. If it is down, its agents can send nothing.

      - alert: HoldshortLedgerUnavailable
        expr: holdshort_ledger_available{job=~".*holdshort.*"} == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: The ledger cannot be written, so every request is refused.

      - alert: HoldshortCommitsSlow
        expr: >-
          histogram_quantile(0.99, rate(holdshort_commit_seconds_bucket{job=~".*holdshort.*"}[5m]))
          > 0.25
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Commits take over 250 ms, and every request waits for one.

      - alert: HoldshortPolicyNotReloaded
        expr: holdshort_policy_reload_failing{job=~".*holdshort.*"} == 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The policy cannot be loaded. An older one is in force, and a restart may fail.

      - alert: HoldshortHoldsNearLimit
        expr: >-
          holdshort_holds{job=~".*holdshort.*"}
          > 0.8 * holdshort_max_holds{job=~".*holdshort.*"}
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Over 80% of --max-holds is in use. Look for a slow guardrail.

      - alert: HoldshortGuardrailsSilent
        expr: >-
          sum by (namespace, job)
          (rate(holdshort_decisions_total{job=~".*holdshort.*",code="clearance_timeout"}[5m]))
          > 0.05 * sum by (namespace, job) (rate(holdshort_decisions_total{job=~".*holdshort.*"}[5m]))
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Over 5% of requests are dropped because no verdict arrives in time.

      - alert: HoldshortRefusingRequests
        expr: >-
          sum by (namespace, job, code) (rate(holdshort_decisions_total{job=~".*holdshort.*",
          code=~"overloaded|breaker_open|halted|policy_error|credential_unavailable"}[5m])) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Requests keep failing with {{ $labels.code }}.

      - alert: HoldshortOutcomeUnknown
        expr: >-
          sum by (namespace, job)
          (increase(holdshort_decisions_total{job=~".*holdshort.*",code="outcome_unknown"}[15m])) > 0
        labels: { severity: warning }
        annotations:
          summary: A request may have taken effect, and its retry was refused. Check with the upstream.

      - alert: HoldshortClearancesRefused
        expr: >-
          sum by (namespace, job, code) (increase(holdshort_clearances_refused_total{job=~".*holdshort.*",
          code=~"bad_signature|unknown_guardrail|wrong_audience|not_yet_valid"}[15m])) > 0
        labels: { severity: warning }
        annotations:
          summary: Clearances are refused with {{ $labels.code }}, so a deny may have had no effect.
