//! Clearances and the gate, through the crate's interface and in virtual time.
#![cfg(test)]

mod cases;
#[path = "../rules/damage.rs"]
mod damage;
mod forgetting;
mod fuzz;
mod guardrail;
mod keys;
mod locks;
mod model;
mod properties;
mod questions;
mod quorum;
mod replicas;
mod script;
mod sessions;
mod stages;
mod store;
mod test_gate;
mod tokens;
mod translate;
mod world;
