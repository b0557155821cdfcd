//! A group of records in the form that the writer hands to a store.

use std::sync::Arc;

use holdshort_policy::digest::Digest;

use crate::merkle::{Subtree, Tree};

pub struct Sealed {
    pub first_seq: u64,
    pub records: String,
    pub checkpoint: String,
    pub nodes: Vec<(Subtree, Digest)>,
    pub terms: Vec<i64>,
    pub tree: Tree,
    /// The text of each policy that the group records, after its digest.
    pub policy_texts: Vec<(Digest, Arc<str>)>,
}

pub const SAVE_POLICY_TEXT: &str =
    "INSERT INTO policy_texts VALUES ($1, $2) ON CONFLICT DO NOTHING";
