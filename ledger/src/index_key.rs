//! The 64-bit terms under which groups of records are indexed, and the ids of receipts and locks.
//!
//! Different keys may share a term, so a reader must check the records that a term leads to.

use std::sync::Arc;

use holdshort_policy::digest::Digest;
use holdshort_policy::gate::Subject;
use holdshort_policy::time::Timestamp;

/// How many of a receipt's digits are its term: the time, to within 256 ms.
const RECEIPT_TERM_DIGITS: usize = 10;

/// Makes a receipt id: 48 bits of time, then 128 that cannot be guessed. Receipts of the same
/// moment share a term, so a group adds one row to the index for all of them.
pub fn new_receipt(now: Timestamp) -> Arc<str> {
    let [_, _, time @ ..] = now.0.to_be_bytes();
    let mut digits = [0; 44];
    let (start, rest) = digits.split_at_mut(12);
    // Neither can fail, because there are two digits for each byte.
    let _ = hex::encode_to_slice(time, start);
    let _ = hex::encode_to_slice(rand::random::<[u8; 16]>(), rest);
    String::from_utf8_lossy(&digits).into()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IndexKey<'a> {
    /// A run's own records, and the starts of its sub-runs.
    Run(&'a str),
    /// A run's start alone, so that it is quick to find in a long run.
    Start(&'a str),
    Session(&'a str),
    Trace(&'a str),
    Receipt(&'a str),
    Clearance(Digest),
    Policy(Digest),
}

impl IndexKey<'_> {
    /// A key with the same term, which is the same for all the receipts of one moment.
    pub(crate) fn shortened(self) -> Self {
        match self {
            Self::Receipt(it) => Self::Receipt(it.get(..RECEIPT_TERM_DIGITS).unwrap_or_default()),
            other => other,
        }
    }

    pub fn term(self) -> i64 {
        let named = |kind: &str, name: &str| Digest::of_fields([kind.as_bytes(), name.as_bytes()]);
        first_64_bits(match self {
            Self::Run(run) => named("run", run),
            Self::Start(run) => named("start", run),
            Self::Session(session) => named("session", session),
            Self::Trace(trace) => named("trace", &trace.to_ascii_lowercase()),
            Self::Clearance(digest) | Self::Policy(digest) => digest,
            Self::Receipt(receipt) => {
                let time = receipt.get(..RECEIPT_TERM_DIGITS).unwrap_or_default();
                return i64::from_str_radix(time, 16).unwrap_or_default();
            }
        })
    }
}

/// The id of a subject's advisory lock in PostgreSQL. Replicas of all versions must agree on it.
pub(crate) fn lock_id(subject: &Subject) -> i64 {
    first_64_bits(Digest::of(subject.to_string()))
}

fn first_64_bits(Digest([a, b, c, d, e, f, g, h, ..]): Digest) -> i64 {
    i64::from_be_bytes([a, b, c, d, e, f, g, h])
}
