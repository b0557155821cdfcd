//! Keeps the command of `holdshort run --agent` to the identity that it was given.

use std::sync::Arc;

use holdshort_policy::rules::Caller;

use crate::http::refusal::{Code, Refusal};

#[derive(Clone)]
pub struct FixedAgent {
    pub name: Arc<str>,
    /// The run that the sidecar started under that name.
    pub run: Arc<str>,
    /// Whether the command was given a key to sign with. Without one, it could only go back to an
    /// earlier run of the same agent, to leave a deny behind.
    pub starts_runs: bool,
}

impl FixedAgent {
    /// Only the run at the top matters, because its agent limits every sub-run.
    pub(super) fn check(&self, caller: &Caller<'_>) -> Result<(), Refusal> {
        let top = caller.lineage.last().filter(|start| start.parent.is_none());
        let has_name = top.is_some_and(|start| start.agent.as_ref() == Some(&self.name));
        if has_name && (self.starts_runs || caller.first_run() == Some(&self.run)) {
            return Ok(());
        }
        let detail = format!(
            "Under `holdshort run --agent`, a request must belong to the run in HOLDSHORT_RUN or to \
             one of its sub-runs. With `--key`, it may also belong to a run that was started as `{}`.",
            self.name
        );
        Err(Refusal::new(Code::PolicyDenied, detail))
    }
}
