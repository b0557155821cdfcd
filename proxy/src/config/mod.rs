//! What the user configures: the flags, the state folder, and the policy with its secrets.

pub mod coding_agents;
pub mod gitignore;
mod loader;
mod policy;
mod reload;
pub mod sandbox;
pub mod settings;
pub mod state;

pub use self::loader::{Loader, create_policy_if_learning};
pub use self::policy::LoadedPolicy;
pub use self::reload::keep_current;
