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
    pub require: Arc<[Arc<str>]>,
    /// For a service in `require`, the guardrail that is used if it gives no verdict.
    pub fallbacks: BTreeMap<Arc<str>, Arc<str>>,
    pub timeout: Duration,
    /// Every one of the rules sets `timeout` itself.
    pub timeout_given: bool,
    /// The longest `timeout` that one of the rules sets itself, and that rule.
    pub longest: Option<(Duration, Arc<str>)>,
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
    /// Whether a successful answer must be in one of the model providers' formats.
    pub reads_model: bool,
    /// Whether an answer that is not read as a model's is screened as text.
    pub reads_text: bool,
    /// Whether each tool call in the answer must meet the rules. `require` may then be empty.
    pub judges_tool_calls: bool,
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
            require: union(&self.require, &other.require).into(),
            fallbacks,
            timeout: sooner.timeout,
            timeout_given: self.timeout_given && other.timeout_given,
            longest: self.longest.clone().max(other.longest.clone()),
        }
    }
}

impl Screen {
    /// Reads a model's answer only for its tool calls.
    pub fn for_tool_calls(rule: Arc<str>) -> Self {
        Self {
            rule,
            require: Vec::new(),
            window: usize::MAX,
            timeout: Duration::MAX,
            reads_model: true,
            reads_text: false,
            judges_tool_calls: true,
        }
    }

    pub(super) fn and(&self, other: &Self) -> Self {
        Self {
            rule: if self.require.is_empty() { other } else { self }.rule.clone(),
            require: union(&self.require, &other.require),
            window: self.window.min(other.window),
            timeout: self.timeout.min(other.timeout),
            reads_model: self.reads_model || other.reads_model,
            reads_text: self.reads_text || other.reads_text,
            judges_tool_calls: self.judges_tool_calls || other.judges_tool_calls,
        }
    }
}
