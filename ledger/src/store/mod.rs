//! The writer's side of each store.

mod changes;
mod postgres;
pub mod sqlite;
mod transaction;

pub use self::transaction::Store;
