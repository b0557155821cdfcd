//! Rules, budgets, handoff rules and breakers, as loaded.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::condition::Condition;
use super::pattern::{HostPattern, NamePattern};
use super::selector::Selector;
use super::{Action, Hold, Label, Per, Reach, Screen};
use crate::clearance::Stage;

#[derive(Debug)]
pub struct Rule {
    pub about: About,
    pub selector: Selector,
    pub effect: Effect,
    pub screen: Option<Screen>,
    /// The fields that it keeps in the ledger, by name.
    pub record: Vec<(Arc<str>, Condition)>,
    pub grant: Grant,
    pub labels: Vec<Arc<str>>,
    pub reason: Option<String>,
    /// It only records what it would have done.
    pub shadow: bool,
    /// It comes from an included file, so it can restrict and never grant.
    pub included: bool,
}

/// Who answers for a rule, and what it is for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct About {
    pub name: Arc<str>,
    /// The rule's own, or else its file's.
    pub owner: Option<String>,
    pub intent: Option<String>,
}

#[derive(Debug)]
pub enum Effect {
    Allow,
    Hold { stage: Stage, hold: Hold },
    Deny,
    Charge(Budget),
}

/// What comes with a request that the rule lets through.
#[derive(Debug, Default)]
pub struct Grant {
    /// The least reach that it gives, which `private: true` raises.
    pub reach: Reach,
    pub tunnel: bool,
    pub websocket: bool,
    pub upstream_honours_keys: bool,
    /// An index into the policy's injections.
    pub inject: Option<usize>,
    pub inject_over_plain_http: bool,
}

impl Grant {
    /// A tunnel or an upgrade must be granted by name.
    pub fn extends_to(&self, action: &Action<'_>) -> bool {
        let is_granted =
            |upgrade: &str| self.websocket && upgrade.eq_ignore_ascii_case("websocket");
        match action {
            Action::Http(request) => request.upgrade.is_none_or(is_granted),
            Action::Tunnel { .. } => self.tunnel,
            Action::Tool { .. } => true,
        }
    }
}

impl Rule {
    pub fn can_grant(&self) -> bool {
        !self.included && matches!(self.effect, Effect::Allow | Effect::Hold { .. })
    }

    /// Whether it holds or screens an answer.
    pub fn guards_answer(&self) -> bool {
        self.screen.is_some() || matches!(self.effect, Effect::Hold { stage: Stage::Response, .. })
    }

    /// A rule that records counts, because it refuses an action whose fields it cannot work out.
    pub fn can_restrict(&self) -> bool {
        !matches!(self.effect, Effect::Allow) || self.screen.is_some() || !self.record.is_empty()
    }

    pub fn gives(&self, is_certain: bool) -> impl Iterator<Item = Label> {
        let rule = &self.about.name;
        self.labels.iter().map(move |it| Label { name: it.clone(), rule: rule.clone(), is_certain })
    }

    pub fn names_host(&self) -> bool {
        !self.selector.matches.hosts.is_empty()
    }

    /// An allow or a hold that names no host covers only authorize calls.
    pub fn covers_requests(&self) -> bool {
        self.names_host() || matches!(self.effect, Effect::Deny | Effect::Charge(_))
    }
}

#[derive(Debug)]
pub struct Budget {
    pub per: Per,
    /// Without it, each action costs one.
    pub sum: Option<Condition>,
    pub limit: u64,
    pub window: Option<Duration>,
    pub free_statuses: Arc<[u16]>,
    /// Its author says that all users are meant to spend from one allowance.
    pub shared: bool,
}

#[derive(Debug)]
pub struct HandoffRule {
    pub about: About,
    pub from: Vec<NamePattern>,
    pub to: Vec<NamePattern>,
    pub when: Option<Condition>,
    pub allows: bool,
    pub widens: bool,
    pub reason: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Counts {
    /// Refusals in one session.
    Denials,
    /// Failures of one upstream.
    Failures,
}

/// Opens for `pause` once it has counted `after` within `window`.
#[derive(Clone, Debug)]
pub struct Breaker {
    pub name: Arc<str>,
    pub counts: Counts,
    pub after: u32,
    pub window: Duration,
    pub pause: Duration,
    pub(super) hosts: Vec<HostPattern>,
}

impl Breaker {
    /// Whether it counts this upstream's failures.
    pub fn watches(&self, host: &str, port: u16) -> bool {
        self.counts == Counts::Failures
            && (self.hosts.is_empty() || self.hosts.iter().any(|it| it.matches(host, port)))
    }
}
