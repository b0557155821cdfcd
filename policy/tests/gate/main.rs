//! Clearances and the gate, through the crate's interface and in virtual time.
#![cfg(test)]

mod cases;
#[path = "../rules/damage.rs"]
mod damage;
mod desk;
mod forgetting;
mod fuzz;
mod guardrail;
mod keys;
mod leases;
mod model;
mod properties;
mod questions;
mod replicas;
mod script;
mod store;
mod tokens;
mod translate;
mod world;
