//! Every decision that Holdshort makes, with no I/O, no async and no clock.
//!
//! This crate is the inside of the `holdshort` binary. Its Rust interface is not a public contract.

pub mod access;
pub mod clearance;
pub mod digest;
pub mod gate;
pub mod labels;
pub mod rules;
pub mod time;
