//! The name of a tool or an agent, in which `*` is any run of characters.

use super::text::{fold, glob, loose_name};
use crate::rules::Tristate;

#[derive(Debug)]
pub struct NamePattern(Vec<Option<char>>);

impl NamePattern {
    pub fn parse(text: &str) -> Result<Self, String> {
        if text.is_empty() || text.trim() != text {
            return Err("a name cannot be empty, or begin or end with a space".into());
        }
        Ok(Self(text.chars().map(|letter| (letter != '*').then_some(letter)).collect()))
    }

    /// `None` is a name that is not known, and so could be any.
    pub fn test(&self, name: Option<&str>) -> Tristate {
        let Some(name) = name else { return Tristate::Maybe };
        Tristate::graded(
            || name.trim() == name && glob(&self.0, name.chars(), char::eq),
            glob(&self.0, loose_name(name), |wanted, found| fold(*wanted) == *found),
        )
    }

    /// The one name that it matches, if it has no `*`.
    pub fn literal(&self) -> Option<String> {
        self.0.iter().copied().collect()
    }

    pub fn covers(&self, other: &Self) -> bool {
        glob(&self.0, other.0.iter(), |wanted, found| Some(*wanted) == **found)
    }
}
