//! The policy file: its schema, matching and conditions.
