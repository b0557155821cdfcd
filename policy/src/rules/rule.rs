//! A rule or a budget, as loaded.

use std::sync::Arc;

use super::budget::Budget;
use super::guardrail::{Hold, Screen};
use super::selector::Selector;
use crate::clearance::Stage;

#[derive(Debug)]
pub struct Rule {
    pub about: About,
    pub selector: Selector,
    pub effect: Effect,
    pub screen: Option<Screen>,
    pub grant: Grant,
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
    pub private: bool,
    pub tunnel: bool,
    pub websocket: bool,
    pub upstream_honours_keys: bool,
    /// An index into the policy's injections.
    pub inject: Option<usize>,
    pub inject_over_plain_http: bool,
}

impl Rule {
    pub fn can_grant(&self) -> bool {
        !self.included && matches!(self.effect, Effect::Allow | Effect::Hold { .. })
    }

    pub fn can_restrict(&self) -> bool {
        !matches!(self.effect, Effect::Allow) || self.screen.is_some()
    }

    pub fn names_host(&self) -> bool {
        !self.selector.matches.hosts.is_empty()
    }

    /// Whether it is about requests at all: with no host, an allow or a hold is not.
    pub fn covers_requests(&self) -> bool {
        self.names_host() || matches!(self.effect, Effect::Deny | Effect::Charge(_))
    }
}
