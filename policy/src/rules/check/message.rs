//! A piece of text, and who wrote it.

use std::str::FromStr;

use serde::Serialize;

use crate::rules::problems::suggest;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    System,
    User,
    Assistant,
    Tool,
}

impl Role {
    pub const NAMES: [(&str, Self); 4] = [
        ("system", Self::System),
        ("user", Self::User),
        ("assistant", Self::Assistant),
        ("tool", Self::Tool),
    ];
}

impl FromStr for Role {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = Self::NAMES.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
        found.map(|(_, role)| role).ok_or_else(|| suggest(text, Self::NAMES.map(|(name, _)| name)))
    }
}

#[derive(Debug, Serialize)]
pub struct Message<T> {
    pub role: Role,
    pub content: T,
}
