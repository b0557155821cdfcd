//! Commits, and the permits that they give. Only a finished commit makes a [`Permit`], and a permit
//! releases only what was withheld for the same request at the same stage.

use std::sync::Arc;

use holdshort_policy::clearance::Stage;
use tokio::sync::SetOnce;

use crate::fields::RequestFields;

/// The ledger could not be written, so nothing that depended on the write may happen.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("the ledger cannot be written")]
pub struct Unavailable;

/// The result of a commit that is still to come.
#[derive(Clone, Debug, Default)]
pub struct Commit(Arc<SetOnce<Result<(), Unavailable>>>);

impl Commit {
    pub async fn done(&self) -> Result<(), Unavailable> {
        *self.0.wait().await
    }

    pub fn has_failed(&self) -> bool {
        self.0.get().is_some_and(Result::is_err)
    }

    pub(crate) fn resolve(self, result: Result<(), Unavailable>) {
        // Each is resolved once, by whoever took it out of its group.
        let _ = self.0.set(result);
    }
}

/// A request's receipt, the window of its answer if any, and its stage.
type Owner = (Arc<str>, Option<u64>, Stage);

fn owner(fields: &RequestFields, stage: Stage) -> Owner {
    (fields.receipt.clone(), fields.window, stage)
}

/// A request or an answer that must not go on until its release is on disk.
pub struct Withheld<T>(T, Owner);

impl<T> Withheld<T> {
    pub fn new(value: T, fields: &RequestFields, stage: Stage) -> Self {
        Self(value, owner(fields, stage))
    }
}

pub struct PendingPermit(Commit, Option<Owner>);

impl PendingPermit {
    pub(crate) fn new(commit: Commit, release: Option<(&RequestFields, Stage)>) -> Self {
        Self(commit, release.map(|(fields, stage)| owner(fields, stage)))
    }

    pub async fn committed(self) -> Result<Permit, Unavailable> {
        self.0.done().await?;
        self.1.map(Permit).ok_or(Unavailable)
    }
}

/// Proof that one request's release is on disk. It cannot be copied, and using it consumes it.
pub struct Permit(Owner);

impl Permit {
    pub fn release<T>(self, Withheld(value, owner): Withheld<T>) -> Result<T, Unavailable> {
        (self.0 == owner).then_some(value).ok_or(Unavailable)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_permit_releases_only_its_own_request_at_its_own_stage() {
        let releases = |receipt: &str, window, stage| {
            let fields = RequestFields { receipt: receipt.into(), window, ..Default::default() };
            Permit(("a".into(), None, Stage::Request))
                .release(Withheld::new((), &fields, stage))
                .is_ok()
        };
        assert!(releases("a", None, Stage::Request));
        assert!(!releases("b", None, Stage::Request));
        assert!(!releases("a", Some(0), Stage::Request) && !releases("a", None, Stage::Response));
    }
}
