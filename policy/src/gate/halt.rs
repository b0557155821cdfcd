//! An operator's order to stop everything, or one agent.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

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
