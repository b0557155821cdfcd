//! The guardrails that a held action or a screened answer waits for.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

/// What one hold waits for, or the sum of the holds at one stage.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hold {
    /// The rule whose timeout is the shortest.
    pub rule: Arc<str>,
    /// Guardrails, sorted, each once.
    pub require: Vec<Arc<str>>,
    /// For a service in `require`, the guardrail that is used if it gives no verdict.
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
    /// The length of a window, in characters.
    pub window: usize,
    /// The time allowed for one window.
    pub timeout: Duration,
}

fn union(left: &[Arc<str>], right: &[Arc<str>]) -> Vec<Arc<str>> {
    let mut names = [left, right].concat();
    names.sort_unstable();
    names.dedup();
    names
}

impl Hold {
    /// Combines two holds. A fallback is kept only if each hold that needs the service names it.
    pub fn and(&self, other: &Self) -> Self {
        let mut fallbacks = self.fallbacks.clone();
        fallbacks.extend(other.fallbacks.clone());
        for hold in [self, other] {
            fallbacks.retain(|service, fallback| {
                !hold.require.contains(service) || hold.fallbacks.get(service) == Some(fallback)
            });
        }
        let sooner = if other.timeout < self.timeout { other } else { self };
        Self {
            rule: sooner.rule.clone(),
            require: union(&self.require, &other.require),
            fallbacks,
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
