//! Random damage to bytes: flipped bits, cuts, copies, and pieces that parsers find awkward.

use proptest::prelude::*;
use proptest::sample::{Index, select};

const PIECES: &str = "\" ' \\ \\u0000 \\ud800 { } [ ] ( ) [] , : ; . & = % %00 %ff - -1 0 1e999 \
    9223372036854775807 99999999999999999999 null é İ \u{feff} \0 \r \n \t";

#[derive(Clone, Debug)]
pub enum Edit {
    Flip(u8),
    Set(u8),
    Cut(usize),
    Copy(Index, usize),
    Insert(&'static str),
}

pub fn damage() -> impl Strategy<Value = Vec<(Index, Edit)>> {
    let edit = prop_oneof![
        (0..8u8).prop_map(Edit::Flip),
        any::<u8>().prop_map(Edit::Set),
        (1..12usize).prop_map(Edit::Cut),
        (any::<Index>(), 1..24usize).prop_map(|(from, length)| Edit::Copy(from, length)),
        select(Vec::from_iter(PIECES.split(' '))).prop_map(Edit::Insert),
    ];
    prop::collection::vec((any::<Index>(), edit), 1..4)
}

pub fn damaged(sound: &[u8], edits: &[(Index, Edit)]) -> Vec<u8> {
    let mut bytes = sound.to_vec();
    for (at, edit) in edits {
        let at = at.index(bytes.len() + 1);
        let (removed, added): (_, Vec<u8>) = match edit {
            Edit::Flip(bit) => (1, Vec::from_iter(bytes.get(at).map(|byte| byte ^ (1 << bit)))),
            Edit::Set(byte) => (1, vec![*byte]),
            Edit::Cut(length) => (*length, Vec::new()),
            Edit::Copy(from, length) => {
                (0, sound.iter().skip(from.index(sound.len())).take(*length).copied().collect())
            }
            Edit::Insert(piece) => (0, piece.as_bytes().into()),
        };
        bytes.splice(at..(at + removed).min(bytes.len()), added);
    }
    bytes
}
