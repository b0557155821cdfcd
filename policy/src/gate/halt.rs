//! An operator's order to stop everything, or one agent.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::memory::Link;
use crate::time::Timestamp;

/// Its serialised form is stored, so it is a format.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Halt {
    /// `None` stops everything.
    pub agent: Option<Arc<str>>,
    pub who: Option<Arc<str>>,
    pub why: Option<Arc<str>>,
    pub since: Timestamp,
}

impl Halt {
    /// An agent's halt covers the runs under it, and any caller that might be it for want of a name.
    pub(super) fn covers(&self, chain: &[Link]) -> bool {
        let Some(halted) = &self.agent else { return true };
        let agents = chain.iter().map(|link| link.start.as_ref()?.profile.as_ref()?.agent.as_ref());
        chain.is_empty() || agents.into_iter().any(|agent| agent.is_none_or(|it| it == halted))
    }
}
