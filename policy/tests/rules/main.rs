//! The rules, through the crate's interface. `tests/authoring` tests them through the sidecar.
#![cfg(test)]

mod algebra;
mod allocations;
mod bundles;
mod cel;
mod conditions;
mod damage;
mod fuzz;
mod git;
mod graphql;
mod matching;
mod mistakes;
mod numbers;
mod parsers;
mod providers;
mod shortcuts;
mod support;
mod terms;
