//! The rules, through the crate's interface. `tests/authoring` tests them through the sidecar.
#![cfg(test)]

mod algebra;
mod bundles;
mod conditions;
mod damage;
mod fuzz;
mod git;
mod graphql;
mod matching;
mod mistakes;
mod parsers;
mod support;
mod terms;
