//! Shares out the process's file descriptors, so that no kind of traffic can take another's.

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// For the stores, the listeners, the runtime and the policy's files.
const RESERVE: usize = 64;
/// macOS states no hard limit, yet may refuse a soft one above this.
const UNSTATED: u64 = 10_240;

/// How many connections of each kind may be open.
#[derive(Clone, Copy)]
pub struct Shares {
    pub proxy: usize,
    pub control: usize,
    pub upstream: usize,
    /// To services, webhooks and the policy's URL.
    pub own_calls: usize,
}

fn hard_limit() -> u64 {
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    maximum.unwrap_or(UNSTATED.max(current.unwrap_or_default()))
}

/// Each hold keeps a descriptor open, and the usual soft limit is far below `--max-holds`.
pub fn raise_limit() {
    let raised = Rlimit { current: Some(hard_limit()), ..getrlimit(Resource::Nofile) };
    let _ = setrlimit(Resource::Nofile, raised);
}

impl Shares {
    pub fn of_hard_limit() -> Self {
        let part = (hard_limit().min(1 << 24) as usize).saturating_sub(RESERVE).max(16) / 16;
        Self { proxy: 9 * part, control: 2 * part, upstream: 4 * part, own_calls: part }
    }
}
