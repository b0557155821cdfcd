//! Prometheus metrics. Label values are fixed in the code, so cardinality is bounded.

use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};

type Counters<const LABELS: usize> = Family<[(&'static str, &'static str); LABELS], Counter>;

/// The series that `deploy/helm/monitoring/alerts.yaml` watches.
const ALERTED_DECISIONS: [(&str, &str); 8] = [
    ("allowed", "credential_unavailable"),
    ("released", "credential_unavailable"),
    ("dropped", "breaker_open"),
    ("dropped", "clearance_timeout"),
    ("dropped", "halted"),
    ("dropped", "outcome_unknown"),
    ("dropped", "overloaded"),
    ("dropped", "policy_error"),
];
const ALERTED_CLEARANCES: [&str; 4] =
    ["bad_signature", "not_yet_valid", "unknown_guardrail", "wrong_audience"];

pub struct Metrics {
    registry: Registry,
    decisions: Counters<2>,
    clearances_refused: Counters<1>,
    reloads: Counters<1>,
    pub held_seconds: Histogram,
    pub commit_seconds: Histogram,
    reload_failing: Gauge,
    pub holds: Gauge,
    pub max_holds: Gauge,
    pub gate_subjects: Gauge,
    pub ledger_available: Gauge,
    pub learning: Gauge,
    pub uncovered: Counter,
    pub learning_omitted: Counter,
}

fn add<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
    registry.register(name, help, metric.clone());
    metric
}

impl Metrics {
    pub fn new() -> Self {
        let mut registry = Registry::with_prefix("holdshort");
        let to = &mut registry;
        let held = Histogram::new(exponential_buckets(0.001, 2.0, 20));
        let commit = Histogram::new(exponential_buckets(0.0001, 2.0, 17));
        let metrics = Self {
            decisions: add(to, "decisions", "Requests by decision", Family::default()),
            clearances_refused: add(to, "clearances_refused", "Tokens refused", Family::default()),
            reloads: add(to, "policy_reloads", "Attempts to reload the policy", Family::default()),
            held_seconds: add(to, "held_seconds", "How long holds lasted", held),
            commit_seconds: add(to, "commit_seconds", "How long ledger commits took", commit),
            holds: add(to, "holds", "Requests held now", Gauge::default()),
            max_holds: add(to, "max_holds", "The value of --max-holds", Gauge::default()),
            reload_failing: add(
                to,
                "policy_reload_failing",
                "1 if the last failed",
                Gauge::default(),
            ),
            gate_subjects: add(to, "gate_subjects", "Runs and keys in memory", Gauge::default()),
            ledger_available: add(to, "ledger_available", "1 if writable", Gauge::default()),
            learning: add(to, "learning", "1 under --learn", Gauge::default()),
            uncovered: add(to, "uncovered", "Actions let through by --learn", Counter::default()),
            learning_omitted: add(
                to,
                "learning_omitted",
                "Actions missing from the file of --learn",
                Counter::default(),
            ),
            registry,
        };
        // An alert on an increase needs the series to exist before its first failure.
        for result in ["ok", "failed"] {
            metrics.reloads.get_or_create(&[("result", result)]).inc_by(0);
        }
        for (decision, code) in ALERTED_DECISIONS {
            metrics.decisions.get_or_create(&[("decision", decision), ("code", code)]).inc_by(0);
        }
        for code in ALERTED_CLEARANCES {
            metrics.clearances_refused.get_or_create(&[("code", code)]).inc_by(0);
        }
        metrics
    }

    pub fn decided(&self, decision: &'static str, code: &'static str) {
        self.decisions.get_or_create(&[("decision", decision), ("code", code)]).inc();
    }

    pub fn refused_clearance(&self, code: &'static str) {
        self.clearances_refused.get_or_create(&[("code", code)]).inc();
    }

    pub fn reloaded(&self, worked: bool) {
        self.reload_failing.set((!worked).into());
        self.reloads.get_or_create(&[("result", if worked { "ok" } else { "failed" })]).inc();
    }

    pub fn render(&self) -> Result<String, std::fmt::Error> {
        let mut text = String::new();
        encode(&mut text, &self.registry).map(|()| text)
    }
}
