//! Forbids the system calls that reach past namespaces and mounts.

use std::collections::BTreeMap;

use anyhow::{Context as _, Result};
use seccompiler::SeccompCmpOp::{Eq, MaskedEq, Ne};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

const SOCKET_TYPE_MASK: u64 = 0xf;
/// On x86-64, a call with this bit in its number uses the x32 interface. Its `ioctl` is 514.
const X32: i64 = 0x4000_0000;
const X32_IOCTL: i64 = 514;

/// Matches if every comparison of that argument is true.
fn rule(argument: u8, comparisons: &[(SeccompCmpOp, i32)]) -> Result<SeccompRule> {
    let conditions = comparisons.iter().map(|(operator, value)| {
        let value = value.cast_unsigned().into();
        SeccompCondition::new(argument, SeccompCmpArgLen::Dword, operator.clone(), value)
    });
    Ok(SeccompRule::new(conditions.collect::<Result<_, _>>()?)?)
}

/// The filter, in the form that bubblewrap loads. With `unix_sockets`, Landlock confines those.
pub fn filter(unix_sockets: bool) -> Result<Vec<u8>> {
    // A read-only mount does not stop a connection to a Unix socket, and vsock has no namespace.
    let families = [libc::AF_INET, libc::AF_INET6, libc::AF_NETLINK].into_iter();
    let families = families.chain(unix_sockets.then_some(libc::AF_UNIX));
    let families: Vec<_> = families.map(|family| (Ne, family)).collect();
    // These type into the terminal, where the user's shell would read it.
    let typing = |request| rule(1, &[(Eq, i32::try_from(request)?)]);
    let mut forbidden = BTreeMap::from([
        (libc::SYS_socket, vec![rule(0, &families)?]),
        (libc::SYS_ioctl, vec![typing(libc::TIOCSTI)?, typing(libc::TIOCLINUX)?]),
        // A ring makes sockets without a system call.
        (libc::SYS_io_uring_setup, vec![]),
        // The session's keyring is inherited, and may hold credentials.
        (libc::SYS_add_key, vec![]),
        (libc::SYS_keyctl, vec![]),
        (libc::SYS_request_key, vec![]),
    ]);
    if !unix_sockets {
        // One end of a datagram pair can still send to any socket on disk. `SOCK_RAW` makes one too.
        let pair = |kind| rule(1, &[(MaskedEq(SOCKET_TYPE_MASK), kind)]);
        let pairs = vec![pair(libc::SOCK_DGRAM)?, pair(libc::SOCK_RAW)?];
        forbidden.insert(libc::SYS_socketpair, pairs);
    }
    if cfg!(target_arch = "x86_64") {
        let x32 = |call| X32 | if call == libc::SYS_ioctl { X32_IOCTL } else { call };
        forbidden.extend(forbidden.clone().into_iter().map(|(call, rules)| (x32(call), rules)));
    }
    let architecture = std::env::consts::ARCH.try_into();
    let architecture = architecture.context("the sandbox does not support this processor")?;
    let refuse = SeccompAction::Errno(libc::EPERM.cast_unsigned());
    let filter = SeccompFilter::new(forbidden, SeccompAction::Allow, refuse, architecture)?;
    let instructions = BpfProgram::try_from(filter)?.into_iter().flat_map(|it| {
        it.code.to_ne_bytes().into_iter().chain([it.jt, it.jf]).chain(it.k.to_ne_bytes())
    });
    Ok(instructions.collect())
}
