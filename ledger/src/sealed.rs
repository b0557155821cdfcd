//! A group of records in the form that the writer hands to a store.

use holdshort_policy::digest::Digest;

use crate::merkle::{Subtree, Tree};

pub struct Sealed {
    pub first_seq: u64,
    pub records: String,
    pub checkpoint: String,
    pub nodes: Vec<(Subtree, Digest)>,
    pub terms: Vec<i64>,
    pub tree: Tree,
}
