//! The RFC 6962 Merkle tree over the records. Memory holds only the roots of complete subtrees.

use std::fmt::{self, Display};
use std::ops::Range;

use holdshort_policy::digest::Digest;
use sha2::{Digest as _, Sha256};

/// Subtrees of `2^STORED_LEVEL` records and more have their roots stored.
pub const STORED_LEVEL: u32 = 8;
/// The records under one of the smallest stored subtrees are a block.
pub const BLOCK: u64 = 1 << STORED_LEVEL;

/// Names the complete subtree of `2^level` records that starts at record `position << level`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Subtree {
    pub level: u32,
    pub position: u64,
}

pub fn leaf_hash(record: &[u8]) -> Digest {
    Digest(Sha256::new().chain_update([0]).chain_update(record).finalize().into())
}

pub fn node_hash(left: Digest, right: Digest) -> Digest {
    let hasher = Sha256::new().chain_update([1]).chain_update(left.0).chain_update(right.0);
    Digest(hasher.finalize().into())
}

/// The complete subtrees that make up a tree of `size` records, largest first.
pub fn peaks(size: u64) -> impl Iterator<Item = Subtree> {
    (0..u64::BITS)
        .rev()
        .filter(move |level| size >> level & 1 == 1)
        .map(move |level| Subtree { level, position: (size >> level) - 1 })
}

/// The root over complete subtrees that stand side by side, largest first.
pub fn join(roots: &[Digest]) -> Digest {
    let roots = roots.iter().rev().copied();
    roots.reduce(|right, left| node_hash(left, right)).unwrap_or_else(|| Digest::of([]))
}

/// The ranges of records whose roots prove that record `seq` is among `size`, nearest first.
pub fn siblings(seq: u64, size: u64) -> Vec<Range<u64>> {
    let (mut around, mut siblings) = (0..size, Vec::new());
    while around.end - around.start > 1 {
        let split = around.start + (1 << (around.end - around.start - 1).ilog2());
        let (left, right) = (around.start..split, split..around.end);
        let (inner, sibling) = if seq < split { (left, right) } else { (right, left) };
        around = inner;
        siblings.push(sibling);
    }
    siblings.reverse();
    siblings
}

/// The root that an inclusion proof leads to, if the proof has the right length.
pub fn proven_root(record: &[u8], seq: u64, size: u64, proof: &[Digest]) -> Option<Digest> {
    let siblings = siblings(seq, size);
    let climb = |hash, (sibling, root): (&Range<u64>, &Digest)| {
        if sibling.start > seq { node_hash(hash, *root) } else { node_hash(*root, hash) }
    };
    (seq < size && siblings.len() == proof.len())
        .then(|| siblings.iter().zip(proof).fold(leaf_hash(record), climb))
}

#[derive(Clone, Debug, Default)]
pub struct Tree {
    size: u64,
    peaks: Vec<Digest>,
}

impl Tree {
    /// Rebuilds a tree of `size` records from the roots of its [`peaks`].
    pub fn resume(size: u64, peaks: Vec<Digest>) -> Self {
        Self { size, peaks }
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    /// Adds a record, and reports each subtree of a stored size that it completes.
    pub fn push(&mut self, record: &[u8], completed: impl FnMut(Subtree, Digest)) {
        self.push_leaf(leaf_hash(record), completed);
    }

    pub fn push_leaf(&mut self, mut hash: Digest, mut completed: impl FnMut(Subtree, Digest)) {
        for level in 1..=self.size.trailing_ones() {
            let Some(left) = self.peaks.pop() else { break };
            hash = node_hash(left, hash);
            if level >= STORED_LEVEL {
                completed(Subtree { level, position: self.size >> level }, hash);
            }
        }
        self.peaks.push(hash);
        self.size += 1;
    }

    pub fn root(&self) -> Digest {
        join(&self.peaks)
    }

    /// The next record's `prev`. It proves nothing, but helps to locate a changed record.
    pub fn hint(&self) -> Option<impl Display> {
        let Digest([a, b, c, d, ..]) = *self.peaks.last()?;
        Some(fmt::from_fn(move |out| write!(out, "{:08x}", u32::from_be_bytes([a, b, c, d]))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The definition in RFC 6962, section 2.1.
    fn root_by_definition(records: &[Vec<u8>]) -> Digest {
        match records {
            [] => Digest::of([]),
            [record] => leaf_hash(record),
            _ => {
                let (left, right) = records.split_at(records.len().next_power_of_two() / 2);
                node_hash(root_by_definition(left), root_by_definition(right))
            }
        }
    }

    #[test]
    fn roots_and_stored_subtrees_follow_the_definition() {
        let records: Vec<_> = (0..800_u32).map(|number| number.to_be_bytes().to_vec()).collect();
        let mut tree = Tree::default();
        let mut stored = Vec::new();
        for (count, record) in records.iter().enumerate() {
            assert_eq!(tree.root(), root_by_definition(&records[..count]));
            tree.push(record, |subtree, hash| stored.push((subtree, hash)));
        }
        assert_eq!(stored.len(), 4);
        let root_of = |peak| stored.iter().find(|(subtree, _)| *subtree == peak).unwrap().1;
        let resumed = Tree::resume(768, peaks(768).map(root_of).collect());
        assert_eq!(resumed.root(), root_by_definition(&records[..768]));
    }

    #[test]
    fn a_proof_leads_to_the_root_only_from_its_own_record_and_place() {
        let records: Vec<_> = (0..34_u8).map(|number| vec![number]).collect();
        let root_of =
            |part: Range<u64>| root_by_definition(&records[part.start as _..part.end as _]);
        for (seq, size) in (1..34).flat_map(|size| (0..size).map(move |seq| (seq, size))) {
            let proof: Vec<_> = siblings(seq, size).into_iter().map(root_of).collect();
            let (record, root) = (&records[seq as usize], Some(root_of(0..size)));
            assert_eq!(proven_root(record, seq, size, &proof), root);
            assert_ne!(proven_root(b"other", seq, size, &proof), root);
            assert_ne!(proven_root(record, seq + 1, size, &proof), root);
        }
    }
}
