//! Names that stand for runs, sessions and receipts, each of which is a bearer credential.

use std::sync::Arc;

use holdshort_policy::digest::Digest;
use holdshort_policy::rules::HIDDEN;

/// Equal ids get equal names, and without the key nobody can test a guess of an id.
#[derive(Clone, Copy)]
pub struct Pseudonyms(Digest);

impl Pseudonyms {
    pub fn new(secret: &[u8]) -> Self {
        Self(Digest::of_fields([b"holdshort-pseudonyms".as_slice(), secret]))
    }

    pub fn id(&self, id: &str) -> Arc<str> {
        hex::encode(Digest::of_fields([&self.0.0, id.as_bytes()]).0.split_at(8).0).into()
    }

    /// An empty name joins no runs, so it stays empty.
    pub fn session(&self, session: &str) -> Arc<str> {
        if session.is_empty() { Arc::default() } else { self.id(session) }
    }

    /// A condition can read a run's id, so its name says that it is not the real one.
    pub fn run(&self, run: &str) -> Arc<str> {
        format!("{HIDDEN}{}", self.id(run)).into()
    }
}
