//! How each guardrail comes to give its verdict, and what a held action waits for.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use http::Uri;

use super::Policy;
use crate::clearance::PublicKey;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Guardrail {
    /// It posts clearances of its own accord.
    Unasked,
    /// It is asked about every request that requires it.
    Service { url: Uri, timeout: Duration },
    /// A person, for whom the sidecar signs.
    Operator { webhook: Option<Uri> },
}

/// What one hold waits for, or the sum of the holds at one stage.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hold {
    /// The rule whose timeout is the shortest.
    pub rule: Arc<str>,
    /// Guardrails, sorted, each once.
    pub require: Vec<Arc<str>>,
    /// Who stands in for a service of `require` that gives no verdict.
    pub fallbacks: BTreeMap<Arc<str>, Arc<str>>,
    pub timeout: Duration,
    /// Every one of the rules sets `timeout` itself.
    pub timeout_given: bool,
}

/// The guardrails that must clear each window of an answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Screen {
    pub rule: Arc<str>,
    /// Services, sorted, each once.
    pub require: Vec<Arc<str>>,
    /// In characters.
    pub window: usize,
    /// For one window.
    pub timeout: Duration,
}

fn union(left: &[Arc<str>], right: &[Arc<str>]) -> Vec<Arc<str>> {
    let mut names = [left, right].concat();
    names.sort_unstable();
    names.dedup();
    names
}

impl Hold {
    /// Both holds as one. A fallback stands only if each that requires the service names it.
    pub fn and(&self, other: &Self) -> Self {
        let accepts = |hold: &Self, service, stand_in| {
            !hold.require.contains(service) || hold.fallbacks.get(service) == Some(stand_in)
        };
        let offered = self.fallbacks.iter().chain(&other.fallbacks);
        let agreed = offered.filter(|(service, stand_in)| {
            accepts(self, *service, *stand_in) && accepts(other, *service, *stand_in)
        });
        let sooner = if other.timeout < self.timeout { other } else { self };
        Self {
            rule: sooner.rule.clone(),
            require: union(&self.require, &other.require),
            fallbacks: agreed
                .map(|(service, stand_in)| (service.clone(), stand_in.clone()))
                .collect(),
            timeout: sooner.timeout,
            timeout_given: self.timeout_given && other.timeout_given,
        }
    }
}

impl Screen {
    pub(super) fn and(&self, other: &Self) -> Self {
        Self {
            rule: self.rule.clone(),
            require: union(&self.require, &other.require),
            window: self.window.min(other.window),
            timeout: self.timeout.min(other.timeout),
        }
    }
}

impl Policy {
    pub fn guardrail(&self, name: &str) -> Option<&Guardrail> {
        self.guardrails.get(name)
    }

    /// Lets the sidecar's own key sign for every guardrail that is a person.
    pub fn set_operator_key(&mut self, key: &PublicKey) {
        for (name, keys) in &mut self.keyring.guardrails {
            let is_person = matches!(self.guardrails.get(name), Some(Guardrail::Operator { .. }));
            if is_person && !keys.contains(key) {
                keys.push(key.clone());
            }
        }
    }
}
