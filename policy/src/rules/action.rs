//! What the rules are asked about: an action, who takes it, and how much of a body may be read.

use std::sync::Arc;

use http::{HeaderMap, Method};

use super::Document;
use crate::clearance::Profile;
use crate::digest::Digest;
use crate::labels::Labels;
use crate::time::Timestamp;

#[derive(Clone, Copy, Debug)]
pub enum Action<'a> {
    Http(Http<'a>),
    /// A CONNECT whose bytes will not be looked at.
    Tunnel {
        host: &'a str,
        port: u16,
    },
    /// An authorize call.
    Tool {
        tool: &'a str,
        args: &'a Document,
    },
}

/// A request, spelt as it will be sent.
#[derive(Clone, Copy, Debug)]
pub struct Http<'a> {
    pub method: &'a Method,
    pub secure: bool,
    /// In lower case, with no trailing dot, and no brackets round an IPv6 address.
    pub host: &'a str,
    pub port: u16,
    pub path: &'a str,
    pub query: Option<&'a str>,
    pub headers: &'a HeaderMap,
    /// The bytes as they came, still compressed. `None` if the body was not read.
    pub body: Option<&'a [u8]>,
    /// The protocol that the connection would switch to.
    pub upgrade: Option<&'a str>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Caller<'a> {
    pub run: Option<&'a str>,
    /// The run's signed start and its parents', nearest first.
    pub lineage: &'a [Arc<Profile>],
    /// When it acts. Without a time, a condition that reads `now` may or may not hold.
    pub now: Option<Timestamp>,
    /// What it has read. Without that, a condition that asks about labels may or may not hold.
    pub labels: Option<&'a Labels>,
}

impl<'a> Caller<'a> {
    pub fn agent(&self) -> Option<&'a str> {
        self.lineage.first()?.agent.as_deref()
    }

    /// The first run to name a user names it for all the runs under it.
    pub fn user(&self) -> Option<&'a str> {
        self.lineage.iter().rev().find_map(|start| start.user.as_deref())
    }

    /// The first run to name a session names it for all the runs under it.
    pub fn session(&self) -> Option<&'a str> {
        self.lineage.iter().rev().find_map(|start| start.session.as_deref())
    }

    /// The digest that an action with this `content` has in every run of its session and user.
    pub fn session_action(&self, content: Digest) -> Option<Digest> {
        let (session, content) = (self.session().filter(|it| !it.is_empty())?, content.to_string());
        let fields = ["holdshort-session-v1", session, self.user().unwrap_or_default(), &content];
        Some(Digest::of_fields(fields.map(str::as_bytes)))
    }

    /// The run at the top of the lineage.
    pub fn first_run(&self) -> Option<&'a str> {
        self.lineage.iter().rev().find_map(|start| start.parent.as_deref()).or(self.run)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct BodyLimits {
    /// The most that a body may come to once it is decompressed.
    pub max_bytes: usize,
    pub max_nesting: usize,
}

impl Default for BodyLimits {
    fn default() -> Self {
        Self { max_bytes: 32 << 20, max_nesting: 64 }
    }
}
