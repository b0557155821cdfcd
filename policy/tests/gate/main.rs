//! Clearances and the gate, through the crate's interface and in virtual time.
#![cfg(test)]

mod guardrail;
mod keys;
mod tokens;
