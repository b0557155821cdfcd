//! Roots and inclusion proofs from the store. The work grows with the logarithm of the ledger.

use std::collections::HashMap;
use std::ops::Range;

use anyhow::{Context as _, Result};
use holdshort_policy::digest::Digest;

use super::Reader;
use super::merkle::{self, BLOCK, STORED_LEVEL, Subtree, Tree};

/// How many blocks' leaves are remembered.
const CACHED_BLOCKS: usize = 64;

/// Makes proofs for the tree of a log's first `size` records.
pub struct Prover {
    size: u64,
    blocks: HashMap<u64, Vec<Digest>>,
}

/// The tree as it was with `size` records.
pub async fn tree_at(reader: &Reader, size: u64) -> Result<Tree> {
    Ok(Tree::resume(size, Prover::new(size).subtrees(reader, 0..size).await?))
}

/// The leaf hashes of one block, up to record `size`.
pub async fn leaves(reader: &Reader, block: u64, size: u64) -> Result<Vec<Digest>> {
    let mut leaves = reader.pruned_leaves(block).await?;
    let (from, until) = (block * BLOCK + leaves.len() as u64, size.min((block + 1) * BLOCK));
    if from < until {
        let hash = |_, record: &str| {
            leaves.push(merkle::leaf_hash(record.as_bytes()));
            Ok(())
        };
        reader.scan(from, until, hash).await?;
    }
    Ok(leaves)
}

impl Prover {
    pub fn new(size: u64) -> Self {
        Self { size, blocks: HashMap::new() }
    }

    pub async fn inclusion(&mut self, reader: &Reader, seq: u64) -> Result<Vec<Digest>> {
        let mut proof = Vec::new();
        for sibling in merkle::siblings(seq, self.size) {
            proof.push(merkle::join(&self.subtrees(reader, sibling).await?));
        }
        Ok(proof)
    }

    /// The roots of the whole subtrees that make up one node's records, largest first.
    pub async fn subtrees(&mut self, reader: &Reader, node: Range<u64>) -> Result<Vec<Digest>> {
        let mut roots = Vec::new();
        for Subtree { level, position } in merkle::peaks(node.end - node.start) {
            let subtree = Subtree { level, position: (node.start >> level) + position };
            roots.push(match level {
                STORED_LEVEL.. => reader.subtree_root(subtree).await?,
                _ => self.hash_again(reader, subtree).await?,
            });
        }
        Ok(roots)
    }

    async fn hash_again(&mut self, reader: &Reader, subtree: Subtree) -> Result<Digest> {
        let first = subtree.position << subtree.level;
        let (block, offset) = (first / BLOCK, (first % BLOCK) as usize);
        if !self.blocks.contains_key(&block) {
            if self.blocks.len() >= CACHED_BLOCKS {
                self.blocks.clear();
            }
            self.blocks.insert(block, leaves(reader, block, self.size).await?);
        }
        let wanted = offset..offset + (1 << subtree.level);
        let leaves = self.blocks.get(&block).and_then(|leaves| leaves.get(wanted));
        let mut tree = Tree::default();
        for leaf in leaves.with_context(|| format!("records are missing near record {first}"))? {
            tree.push_leaf(*leaf, |_, _| {});
        }
        Ok(tree.root())
    }
}
