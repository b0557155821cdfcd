//! The policy: its file, and what it decides about each action.
//!
//! `load` checks a file and builds a [`Policy`]. `reading` finds the ways in which servers could
//! read each part of a request, and `reading_set` combines them. `evaluate` tests a rule under each
//! reading, and `decide` lets the strictest result stand.

mod action;
mod bundle;
mod charges;
mod check;
mod condition;
mod credential;
mod decide;
mod decision;
mod deny_message;
mod document;
mod dry_run;
mod evaluate;
mod guardrail;
mod handoff;
mod index;
mod inject;
mod input;
mod labelling;
mod load;
mod matched;
mod pattern;
mod policy;
mod problems;
mod reading;
mod reading_set;
mod recorded;
mod redaction;
mod rule;
mod secret_names;
mod selector;
mod tristate;
mod uncovered;

pub use self::action::{Action, BodyLimits, Caller, Http};
pub use self::bundle::is_bundle;
pub use self::check::{Calls, Check, NonText, Role, Unsendable};
pub use self::condition::{HIDDEN, RowCondition, RowValue};
pub use self::credential::{
    AwsKey, ClientAuth, CredentialKind, Injection, OAuthClient, SecretSource,
};
pub use self::decision::{
    Charge, Decision, Fields, Label, Matched, Per, Reach, Rejection, RejectionKind, Shadow, Terms,
    Would,
};
pub use self::document::{Document, JsonRef};
pub use self::dry_run::{CaseResult, Explanation, Probe, TestReport};
pub use self::guardrail::{Hold, Screen};
pub use self::handoff::Handoff;
pub use self::policy::{Guardrail, Policy, ReadFile};
pub use self::problems::{Problem, Problems, suggest};
pub use self::reading::{
    MEMORY_FACTOR, McpRequest, decode_content, decodes_within, encode_content, has_mcp_header,
    may_be_conversation, parse_document, parse_json, parse_memory, shown_body,
};
pub use self::recorded::{Missing, Operation, Outline, Protocol, Unknown};
pub use self::rule::{About, Breaker, Counts};
pub use self::secret_names::{is_secret_header, is_secret_parameter, is_surely_secret_field};
pub use self::uncovered::LEARNING_RULE;
use self::{input::Input, input::Reading, reading_set::ReadingSet, rule::Rule, tristate::Tristate};
