//! Lets the command use Unix sockets of its own, and none that was made outside the sandbox.
//!
//! Only Landlock can tell the two apart, from Linux 7.1 on. On an older kernel, the filter of
//! `seccomp` forbids them all.

use anyhow::{Context as _, Result};
use landlock::{
    AccessFs, CompatLevel, Compatible as _, PathBeneath, PathFd, Ruleset, RulesetAttr as _,
    RulesetCreated, RulesetCreatedAttr as _, Scope,
};

pub fn can_confine() -> bool {
    ruleset().is_ok()
}

/// Confines the calling thread, and every program that it then starts.
pub fn confine() -> Result<()> {
    ruleset()?.restrict_self().context("cannot confine Unix sockets")?;
    Ok(())
}

/// No path is granted `ResolveUnix`, because Landlock always allows a socket from its own domain.
fn ruleset() -> Result<RulesetCreated> {
    let ruleset = Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::ResolveUnix | AccessFs::Refer)?
        .scope(Scope::AbstractUnixSocket)?;
    // Landlock forbids moving a file to another folder, unless a rule allows it.
    Ok(ruleset.create()?.add_rule(PathBeneath::new(PathFd::new("/")?, AccessFs::Refer))?)
}
