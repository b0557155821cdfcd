//! Turns content into keyed hashes, and looks for a value among them.
//!
//! There is a hash for each run of up to four words, each line and each whole text, exactly as it is
//! spelt. The lowest bit of a hash is set if it is in doubt whether the label covers that text.

use std::collections::HashSet;
use std::fmt;
use std::ops::Range;

use percent_encoding::percent_decode_str;

use super::text::{texts_of, unescaped_layers, words};
use crate::digest::Digest;

const MAX_WORDS: usize = 4;
/// The most hashes that a session keeps for one label.
pub(super) const MAX_HASHES: usize = 1 << 18;
/// The most bytes of one answer, result or message that are hashed.
pub const MAX_TEXT: usize = 1 << 20;

#[derive(Clone, Copy, Default)]
pub struct HashKey(pub Digest);

impl fmt::Debug for HashKey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("HashKey")
    }
}

/// What the agent wrote in a request, which the answer may only be repeating.
#[derive(Clone, Debug, Default)]
pub struct Echoes(HashSet<String>);

/// A server may change the case or the punctuation of what it repeats, so neither is compared.
fn pieces(text: &str) -> impl Iterator<Item = String> {
    text.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).map(str::to_lowercase)
}

impl Echoes {
    pub fn add(&mut self, written: &str) {
        let decoded = |text: &str| {
            text.contains('%').then(|| percent_decode_str(text).decode_utf8_lossy().into_owned())
        };
        // A server may accept JSON that is malformed, or take either value of a repeated key.
        let in_url = decoded(written);
        let layers = in_url.as_deref().into_iter().chain([written]).flat_map(unescaped_layers);
        for text in texts_of(written).into_iter().chain(layers) {
            self.0.extend(decoded(&text).iter().chain([&text]).flat_map(|it| pieces(it)));
        }
    }

    fn has(&self, word: &str) -> bool {
        let mut pieces = pieces(word).peekable();
        !self.0.is_empty() && pieces.peek().is_some() && pieces.all(|it| self.0.contains(&it))
    }
}

fn span<'a>(line: &'a str, words: &[Range<usize>]) -> &'a str {
    let ends = words.first().zip(words.last());
    ends.and_then(|(first, last)| line.get(first.start..last.end)).unwrap_or_default()
}

impl HashKey {
    pub fn id<'a>(&'a self, fields: impl IntoIterator<Item = &'a str>) -> Digest {
        Digest::of_fields(
            [self.0.0.as_slice()].into_iter().chain(fields.into_iter().map(str::as_bytes)),
        )
    }

    fn hash(&self, text: &str) -> u64 {
        u64::from_be_bytes(self.id([text]).0.first_chunk().copied().unwrap_or_default()) & !1
    }

    /// The hashes of `texts` in ascending order, or `None` if there is too much. With no `echoes`,
    /// all of it is in doubt.
    pub fn hashes(&self, texts: &[String], echoes: Option<&Echoes>) -> Option<Vec<u64>> {
        (texts.iter().map(String::len).sum::<usize>() <= MAX_TEXT).then_some(())?;
        let mut hashes = HashSet::new();
        let mut add = |text: &str, is_doubtful: bool| {
            hashes.insert(self.hash(text) | u64::from(is_doubtful));
            (hashes.len() <= MAX_HASHES).then_some(())
        };
        for text in texts.iter().map(|text| text.trim()).filter(|text| !text.is_empty()) {
            let mut text_is_doubtful = echoes.is_none();
            for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
                let words = words(line);
                let is_echo =
                    |word: &[Range<usize>]| echoes.is_none_or(|it| it.has(span(line, word)));
                let doubts: Vec<_> = words.chunks(1).map(is_echo).collect();
                for length in 1..=MAX_WORDS {
                    for (words, doubts) in words.windows(length).zip(doubts.windows(length)) {
                        add(span(line, words), doubts.contains(&true))?;
                    }
                }
                let is_doubtful = echoes.is_none() || doubts.contains(&true);
                text_is_doubtful |= is_doubtful;
                add(line, is_doubtful)?;
            }
            add(text, text_is_doubtful)?;
        }
        let mut hashes = Vec::from_iter(hashes);
        hashes.sort_unstable();
        Some(hashes)
    }
}

/// A value that is looked for.
pub(super) struct Needle {
    whole: u64,
    /// The longest runs of its words that content has hashes for.
    parts: Vec<u64>,
}

impl Needle {
    pub fn new(key: &HashKey, value: &str) -> Self {
        let mut parts = Vec::new();
        for line in value.lines() {
            let words = words(line);
            let runs = words.windows(words.len().clamp(1, MAX_WORDS));
            parts.extend(runs.map(|words| key.hash(span(line, words))));
        }
        Self { whole: key.hash(value), parts }
    }

    /// Whether the value is in the content that has these hashes, or `None` if it may be.
    pub fn is_in(&self, hashes: &[u64]) -> Option<bool> {
        let has = |hash: u64| hashes.binary_search(&hash).is_ok();
        let may_have = |hash: &u64| has(*hash) || has(hash | 1);
        if has(self.whole) {
            return Some(true);
        }
        let has_parts = !self.parts.is_empty() && self.parts.iter().all(may_have);
        (!has_parts && !may_have(&self.whole)).then_some(false)
    }
}
