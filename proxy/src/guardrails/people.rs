//! Guardrails that are people: their questions, and the key that signs for them.

use std::sync::Arc;
use std::time::Duration;

use ed25519_dalek::SigningKey;

use super::PendingApprovals;
use crate::gate::GateHandle;

pub struct People {
    pub approvals: Arc<PendingApprovals>,
    pub key: SigningKey,
    pub gate: Arc<GateHandle>,
    /// How long an approval waits for its request to be sent again.
    pub lifetime: Duration,
}
