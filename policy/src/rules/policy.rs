//! A loaded policy, and what can be asked of it without an action.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use http::Uri;

use super::check::Check;
use super::index::Index;
use super::pattern::{HostPattern, canonical_host};
use super::rule::{Effect, HandoffRule};
use super::{About, Breaker, Injection, Problem, Rule};
use crate::clearance::{Keyring, PublicKey};
use crate::digest::Digest;

/// How a guardrail comes to give its verdict.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Guardrail {
    /// It posts clearances without being asked.
    Unasked,
    /// It is asked about every request that requires it.
    Service { url: Uri, timeout: Duration },
    /// An ordinary HTTP API, which is called as a service is, and for which the sidecar signs.
    Check(Arc<Check>),
    /// A person, for whom the sidecar signs.
    Operator { webhook: Option<Uri>, verdict_webhook: Option<Uri> },
}

/// Returns the bytes of a file that a policy names, or says why it cannot.
pub type ReadFile<'a> = dyn FnMut(&Path) -> Result<Vec<u8>, String> + 'a;

/// A value in the main file that the ledger must not keep.
#[derive(Debug)]
pub(super) struct SecretText {
    /// Where it is written.
    pub span: Option<Range<usize>>,
    pub value: String,
}

#[derive(Debug, Default)]
pub struct Policy {
    pub(super) digest: Digest,
    pub(super) serial: Option<u64>,
    pub(super) text: String,
    pub(super) secrets: Vec<SecretText>,
    pub(super) keyring: Keyring,
    pub(super) guardrails: BTreeMap<Arc<str>, Guardrail>,
    pub(super) owner: Option<String>,
    pub(super) index: Index,
    pub(super) injections: Vec<Injection>,
    pub(super) handoffs: Vec<HandoffRule>,
    /// The main file has `handoffs`, so a handoff that no rule allows is refused.
    pub(super) lists_handoffs: bool,
    /// Whether each recent handoff widens. A sub-run's requests all need to know, and a condition
    /// may be costly.
    pub(super) widenings: Mutex<HashMap<Digest, bool>>,
    pub(super) breakers: Vec<Breaker>,
    /// The labels that rules give, and `user`. It is empty if the policy has no use for labels.
    pub(super) labels: BTreeSet<Arc<str>>,
    pub(super) searched_labels: BTreeSet<Arc<str>>,
    pub(super) warnings: Vec<Problem>,
    pub(super) has_flaws: bool,
    /// Each guardrail's `keys`, as the policy spells them.
    pub(super) key_files: BTreeMap<Arc<str>, Vec<String>>,
    pub(super) is_learning: bool,
}

impl Policy {
    /// Covers the text, the keys and the included files.
    pub fn digest(&self) -> Digest {
        self.digest
    }

    /// A bundle's number. A newer bundle has a higher one.
    pub fn serial(&self) -> Option<u64> {
        self.serial
    }

    /// The main file, and then each included one as a further YAML document.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn keyring(&self) -> &Keyring {
        &self.keyring
    }

    pub fn owner(&self) -> Option<&str> {
        self.owner.as_deref()
    }

    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    /// Whether a warning says that some approver, or some quorum, cannot work.
    pub fn has_flaws(&self) -> bool {
        self.has_flaws
    }

    pub fn injections(&self) -> &[Injection] {
        &self.injections
    }

    pub fn breakers(&self) -> &[Breaker] {
        &self.breakers
    }

    /// Whether any rule gives a label or asks about one.
    pub fn has_labels(&self) -> bool {
        !self.labels.is_empty()
    }

    /// Every label that a run could get.
    pub fn labels(&self) -> &BTreeSet<Arc<str>> {
        &self.labels
    }

    /// The labels that `seen` asks about. If there are none, no content is kept.
    pub fn searched_labels(&self) -> &BTreeSet<Arc<str>> {
        &self.searched_labels
    }

    pub fn guardrail(&self, name: &str) -> Option<&Guardrail> {
        self.guardrails.get(name)
    }

    /// The guardrails that post clearances without being asked, each with the names of its key files.
    pub fn unasked_guardrails(&self) -> impl Iterator<Item = (&Arc<str>, &Vec<String>)> {
        self.key_files.iter().filter(|(name, _)| self.guardrail(name) == Some(&Guardrail::Unasked))
    }

    /// Whether a person, and not a program, answers for this guardrail.
    pub fn is_person(&self, guardrail: &str) -> bool {
        matches!(self.guardrail(guardrail), Some(Guardrail::Operator { .. }))
    }

    pub fn has_people(&self) -> bool {
        self.guardrails.values().any(|it| matches!(it, Guardrail::Operator { .. }))
    }

    pub fn checks(&self) -> impl Iterator<Item = (&Arc<str>, &Check)> {
        self.guardrails.iter().filter_map(|(name, guardrail)| match guardrail {
            Guardrail::Check(check) => Some((name, &**check)),
            _ => None,
        })
    }

    /// Lets the sidecar's own key sign for every guardrail that is a person or a check, and
    /// for those who sign in.
    pub fn set_operator_key(&mut self, key: &PublicKey) {
        // An operator who held that key could sign for the others, and make a quorum alone.
        let is_personal = self.keyring.roster.with_key(key).is_some();
        let openid = self.keyring.roster.openid.iter_mut();
        for openid in openid.filter(|it| !is_personal && !it.keys.contains(key)) {
            openid.keys.push(key.clone());
        }
        for (name, keys) in &mut self.keyring.guardrails {
            let guardrail = self.guardrails.get(name);
            if matches!(guardrail, Some(Guardrail::Operator { .. } | Guardrail::Check(_)))
                && !keys.contains(key)
            {
                keys.push(key.clone());
            }
        }
    }

    /// Accepts tokens that `key` signs under a name which the policy's file need not list.
    pub fn add_issuer(&mut self, name: &str, key: PublicKey) {
        self.keyring.guardrails.entry(name.into()).or_default().push(key);
    }

    pub fn rule_count(&self) -> usize {
        self.index.all().iter().filter(|rule| !matches!(rule.effect, Effect::Charge(_))).count()
    }

    /// The longest `timeout` that a hold sets itself, and that rule.
    pub fn longest_timeout(&self) -> Option<&(Duration, Arc<str>)> {
        let timeouts = self.index.all().iter().filter_map(|rule| match &rule.effect {
            Effect::Hold { hold, .. } if !rule.shadow => hold.longest.as_ref(),
            _ => None,
        });
        timeouts.max()
    }

    /// The owner and intent of the rule, budget or handoff of that name.
    pub fn about(&self, name: &str) -> Option<&About> {
        let rules = self.index.all();
        match rules.binary_search_by(|rule| (*rule.about.name).cmp(name)) {
            Ok(at) => Some(&rules.get(at)?.about),
            Err(_) => self.handoffs.iter().map(|rule| &rule.about).find(|it| *it.name == *name),
        }
    }

    /// Whether an adapter should ask about its tools. Rules that are about requests do not count.
    pub fn has_authorize_rules(&self) -> bool {
        self.index.hostless().into_iter().any(|rule| {
            let is_about_tools = !rule.covers_requests() || rule.selector.is_only_for_calls();
            !rule.shadow && !rule.selector.needs_http() && is_about_tools
        })
    }

    /// Whether a rule makes connections to this host an opaque tunnel.
    pub fn tunnels(&self, host: &str, port: u16) -> bool {
        let opts_in = |rule: &&Rule| {
            let except = rule.selector.except.iter().filter(|it| it.agents.is_empty());
            let is_excepted = except.flat_map(|it| &it.hosts).any(|it| it.matches(host, port));
            rule.grant.tunnel && !rule.shadow && !is_excepted
        };
        // A rule that tunnels names no path, so it is filed under the root.
        let (host, root) = (canonical_host(host), ["/"]);
        host.is_some_and(|host| self.index.for_host(&host, port, Some(&root)).iter().any(opts_in))
    }

    /// The ports that the rules' hosts spell out.
    pub fn named_ports(&self) -> BTreeSet<u16> {
        self.host_patterns().filter_map(|host| host.port).collect()
    }

    /// Whether a rule names the sidecar's own machine, other than through a wildcard.
    pub fn names_localhost(&self) -> bool {
        self.host_patterns().filter(|host| !host.is_wildcard()).any(|host| {
            ["localhost", "127.0.0.1", "::1"]
                .iter()
                .any(|name| host.matches(name, host.port.unwrap_or(80)))
        })
    }

    fn host_patterns(&self) -> impl Iterator<Item = &HostPattern> {
        self.index.all().iter().flat_map(|rule| &rule.selector.matches.hosts)
    }

    /// The hosts of the rules that say `tunnel: true`, spelt as in a policy.
    pub fn tunnel_hosts(&self) -> Vec<String> {
        let rules = self.index.all().iter().filter(|rule| rule.grant.tunnel && !rule.shadow);
        rules.flat_map(|rule| &rule.selector.matches.hosts).map(ToString::to_string).collect()
    }
}
