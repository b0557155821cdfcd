//! Builds roots and inclusion proofs from the store, in time logarithmic in the log's size.

use std::collections::HashMap;
use std::ops::Range;

use anyhow::{Context as _, Result};
use holdshort_policy::digest::Digest;

use crate::merkle::{self, BLOCK, STORED_LEVEL, Subtree, Tree};
use crate::reader::Reader;

const CACHED_BLOCKS: usize = 64;

/// Makes proofs for the tree of a log's first `size` records.
pub struct Prover {
    reader: Reader,
    size: u64,
    cached_leaves: HashMap<u64, Vec<Digest>>,
}

impl Prover {
    pub fn new(reader: &Reader, size: u64) -> Self {
        Self { reader: reader.clone(), size, cached_leaves: HashMap::new() }
    }

    pub async fn inclusion(&mut self, seq: u64) -> Result<Vec<Digest>> {
        let mut proof = Vec::new();
        for sibling in merkle::siblings(seq, self.size) {
            proof.push(merkle::join(&self.subtrees(sibling).await?));
        }
        Ok(proof)
    }

    /// Returns the roots of the complete subtrees that make up one node, largest first.
    pub async fn subtrees(&mut self, node: Range<u64>) -> Result<Vec<Digest>> {
        let mut roots = Vec::new();
        for Subtree { level, position } in merkle::peaks(node.end - node.start) {
            let subtree = Subtree { level, position: (node.start >> level) + position };
            roots.push(match level {
                STORED_LEVEL.. => self.reader.subtree_root(subtree).await?,
                _ => self.recompute_root(subtree).await?,
            });
        }
        Ok(roots)
    }

    /// Returns the leaf hashes of one block, whether its records are archived or not.
    pub async fn leaves(&self, block: u64) -> Result<Vec<Digest>> {
        let mut leaves = self.reader.archived_leaves(block).await?;
        let from = block * BLOCK + leaves.len() as u64;
        let hash = |_, record: &str| {
            leaves.push(merkle::leaf_hash(record.as_bytes()));
            Ok(())
        };
        self.reader.scan(from, self.size.min((block + 1) * BLOCK), hash).await?;
        Ok(leaves)
    }

    async fn recompute_root(&mut self, subtree: Subtree) -> Result<Digest> {
        let first = subtree.position << subtree.level;
        let (block, offset) = (first / BLOCK, (first % BLOCK) as usize);
        if !self.cached_leaves.contains_key(&block) {
            if self.cached_leaves.len() >= CACHED_BLOCKS {
                self.cached_leaves.clear();
            }
            self.cached_leaves.insert(block, self.leaves(block).await?);
        }
        let wanted = offset..offset + (1 << subtree.level);
        let leaves = self.cached_leaves.get(&block).and_then(|leaves| leaves.get(wanted));
        let mut tree = Tree::default();
        for leaf in leaves.with_context(|| format!("records are missing near record {first}"))? {
            tree.push_leaf(*leaf, |_, _| {});
        }
        Ok(tree.root())
    }
}
