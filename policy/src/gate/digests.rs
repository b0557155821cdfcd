//! A Bloom filter of the request digests that clearances name. It spares nearly every request a
//! read of the store, in a fixed amount of memory.

use crate::digest::Digest;

/// This is 1 MiB. With a million digests in it, about one request in twenty still reads the store.
const WORDS: usize = 1 << 17;

#[derive(Debug, Default)]
pub struct DigestFilter {
    /// It stays empty until the first digest is inserted.
    words: Vec<u64>,
    has_deny: bool,
    /// Until every stored digest has been inserted, any digest may be named.
    pub is_loading: bool,
}

/// A digest is evenly spread already, so its own bytes choose the two bits.
fn bits(digest: &Digest) -> impl Iterator<Item = (usize, u64)> {
    let numbers = digest.0.as_chunks().0.iter().map(|bytes| u32::from_le_bytes(*bytes) as usize);
    numbers.take(2).map(|number| (number / 64 % WORDS, 1 << (number % 64)))
}

impl DigestFilter {
    pub fn insert(&mut self, digest: &Digest, is_deny: bool) {
        self.words.resize(WORDS, 0);
        self.has_deny |= is_deny;
        for (word, bit) in bits(digest) {
            self.words.get_mut(word).into_iter().for_each(|word| *word |= bit);
        }
    }

    pub fn may_contain(&self, digest: &Digest) -> bool {
        let is_set = |(word, bit)| self.words.get(word).is_some_and(|word: &u64| word & bit != 0);
        self.is_loading || bits(digest).all(is_set)
    }

    pub fn may_have_deny(&self) -> bool {
        self.is_loading || self.has_deny
    }
}
