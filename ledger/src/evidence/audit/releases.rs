//! Checks that each release comes after the allows that it required, and after no deny.
//!
//! These rules deliberately share no code with the gate, so that a bug in the gate shows up here.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, Result, bail, ensure};
use holdshort_policy::clearance::{Clearance, Profile, Roster, Scope, Stage, Verdict};
use holdshort_policy::digest::Digest;
use holdshort_policy::gate::Subject;
use holdshort_policy::time::Timestamp;
use serde::{Deserialize, Serialize};

use super::approvals::{self, Approvers};
use super::keys::GuardrailKeys;
use super::spill_map::SpillMap;
use super::trust::Trust;
use crate::evidence::Entry;

/// A record is dated a little after the gate looked at its clock.
pub const RECORDING_DELAY: Duration = Duration::from_secs(5);

/// A run, and for a sub-run its parent and the guardrail that started it.
#[derive(Default, Serialize, Deserialize)]
struct Link {
    run: Arc<str>,
    parent: Option<Arc<str>>,
    starter: Option<Arc<str>>,
    has_start: bool,
    user: Option<Arc<str>>,
    session: Option<Arc<str>>,
}

/// A deny or an end.
#[derive(Serialize, Deserialize)]
struct Stop {
    log: usize,
    seq: u64,
    time: Timestamp,
    verdict: Verdict,
    scope: Scope,
}

#[derive(Serialize, Deserialize)]
struct Spend {
    log: usize,
    seq: u64,
    receipt: Option<String>,
    scope: Scope,
}

pub struct ReleaseChecker<'a> {
    trust: &'a Trust,
    keys: HashMap<usize, GuardrailKeys>,
    seen: SpillMap,
    pub releases: u64,
    pub approvers: Approvers,
    /// The clearances of parent runs that a receipt leaves out, and that are taken on trust.
    pub withheld: &'a [Digest],
}

/// Each log must itself hold the allows and starts that it depends on, so their keys name the log.
fn log_key(log: usize, kind: &str, name: &[u8]) -> Digest {
    Digest::of_fields([&log.to_be_bytes(), kind.as_bytes(), name])
}

fn global_key(kind: &str, name: &str) -> Digest {
    Digest::of_fields([kind.as_bytes(), name.as_bytes()])
}

fn stops_key(subject: &Subject) -> Digest {
    Digest::of(subject.to_string())
}

/// The digests by which a clearance may name a request. The last is the same in every run of one
/// session and user, which are taken from the signed starts and not from the record.
fn digests(request: &Entry, chain: &[Link]) -> impl Iterator<Item = Digest> + use<> {
    let session = chain.iter().rev().find_map(|link| link.session.as_deref());
    let user = chain.iter().rev().find_map(|link| link.user.as_deref()).unwrap_or_default();
    let in_session =
        session.filter(|it| !it.is_empty()).zip(request.content).map(|(session, content)| {
            let fields = ["holdshort-session-v1", session, user, &content.to_string()];
            Digest::of_fields(fields.map(str::as_bytes))
        });
    [request.request, request.action, in_session].into_iter().flatten()
}

/// Returns the index in `chain` at which a clearance applies, if its scope matches the request.
fn level(names: &Scope, request: &Entry, chain: &[Link]) -> Option<usize> {
    let matches = (names.key.is_none() || names.key == request.key)
        && names.request.is_none_or(|named| digests(request, chain).any(|it| it == named));
    let place = |run: &Arc<str>| chain.iter().position(|link| link.run == *run);
    names.run.as_ref().map_or(Some(0), place).filter(|_| matches)
}

impl<'a> ReleaseChecker<'a> {
    pub fn new(trust: &'a Trust) -> Self {
        let (keys, seen, approvers) = Default::default();
        Self { trust, keys, seen, releases: 0, approvers, withheld: &[] }
    }

    /// Checks the next record of the log numbered `log`.
    pub async fn check(&mut self, log: usize, entry: &Entry) -> Result<()> {
        match &*entry.event {
            "policy" => {
                let keyring = serde_json::from_str(&entry.text);
                let keyring = keyring.context("its keys cannot be read")?;
                self.keys.entry(log).or_default().set_keyring(keyring, self.trust);
            }
            "outcome" if matches!(entry.status, Some(301..=303 | 307 | 308)) => {
                if let Some(key) = &entry.key {
                    self.seen.put(global_key("redirected", key), &true).await?;
                }
            }
            "clearance" => {
                let keys = self.keys.entry(log).or_default();
                let clearance = keys.open(entry, self.trust)?;
                // The signer of a sign-in's approval depends on the policy that it is read under.
                let may_differ = !keys.is_in_force(clearance.signer) || entry.identity.is_some();
                if clearance.verdict == Verdict::Allow && may_differ {
                    self.seen.put(log_key(log, "token", &clearance.id.0), &entry.token).await?;
                }
                self.remember(log, entry, clearance).await?;
            }
            "revoke" => {
                let revoked = entry.revoked.context("it names no approval")?;
                self.seen.put(log_key(log, "revoked", &revoked.0), &entry.seq).await?;
            }
            "handoff" if entry.permitted == Some(true) && !self.trust.ignore_handoffs => {
                // Only a policy with `handoffs` names a rule, and so depends on who the parent is.
                let parent = self.chain(log, &entry.parent).await?;
                let is_early = entry.rule.is_some()
                    && !entry.any_parent
                    && entry.from.is_none()
                    && parent.iter().all(|it| !it.has_start);
                let key = global_key("early", entry.run.as_deref().unwrap_or_default());
                self.seen.put(key, &is_early).await?;
            }
            event if event == "allow" || entry.is_release() => {
                let mut chain = self.chain(log, &entry.run).await?;
                // A receipt that withholds a sub-run's starts has only the record's word for these.
                if let ([own @ Link { has_start: false, .. }], [_, ..]) =
                    (&mut *chain, self.withheld)
                {
                    (own.session, own.user) = (entry.session.clone(), entry.user.clone());
                }
                self.check_stops(log, entry, &chain).await?;
                self.check_handoffs(entry, &chain).await?;
                if event != "allow" {
                    self.check_allows(log, entry, &chain).await?;
                    self.releases += 1;
                }
            }
            _ => {}
        }
        Ok(())
    }

    async fn remember(&mut self, log: usize, entry: &Entry, clearance: Clearance) -> Result<()> {
        let Clearance { verdict, scope, .. } = clearance.clone();
        match verdict {
            Verdict::Allow => {
                self.seen.put(log_key(log, "allow", &clearance.id.0), &clearance).await
            }
            Verdict::Start => {
                let (run, parent) = (scope.run.unwrap_or_default(), clearance.parent().cloned());
                let key = log_key(log, "start", run.as_bytes());
                if let Some(seq) = self.seen.get::<u64>(global_key("acted", &run)).await? {
                    bail!("its sub-run acted in record {seq} with no recorded handoff from it");
                }
                let Profile { user, session, .. } =
                    clearance.profile.as_deref().cloned().unwrap_or_default();
                let starter = parent.as_ref().map(|_| clearance.guardrail);
                let first = self.seen.get(key).await?.unwrap_or(Link {
                    run,
                    parent,
                    starter,
                    has_start: true,
                    user,
                    session,
                });
                self.seen.put(key, &first).await
            }
            Verdict::Deny | Verdict::End => {
                let key = stops_key(&Subject::of(&scope));
                let mut stops: Vec<Stop> = self.seen.get(key).await?.unwrap_or_default();
                if stops.iter().any(|it| (it.log, it.verdict, &it.scope) == (log, verdict, &scope))
                {
                    return Ok(());
                }
                stops.push(Stop { log, seq: entry.seq, time: entry.time.into(), verdict, scope });
                self.seen.put(key, &stops).await
            }
        }
    }

    /// Returns a run and its parents, nearest first.
    async fn chain(&mut self, log: usize, run: &Option<Arc<str>>) -> Result<Vec<Link>> {
        let (mut chain, mut next) = (Vec::<Link>::new(), run.clone());
        while let Some(run) = next {
            ensure!(chain.iter().all(|link| link.run != run), "its run is its own parent");
            let start = self.seen.get(log_key(log, "start", run.as_bytes())).await?;
            let link = start.unwrap_or(Link { run, ..Link::default() });
            next = link.parent.clone();
            chain.push(link);
        }
        Ok(chain)
    }

    /// A handoff that was judged before the parent's start did not judge the real parent. That
    /// shows once the parent has started and the sub-run has acted, in either order.
    async fn check_handoffs(&mut self, entry: &Entry, chain: &[Link]) -> Result<()> {
        for [child, parent] in chain.array_windows() {
            if self.seen.get(global_key("early", &child.run)).await? == Some(true) {
                let cause = "its sub-run started before its parent";
                ensure!(!parent.has_start, "it has no recorded handoff, because {cause}");
                self.seen.put(global_key("acted", &parent.run), &entry.seq).await?;
            }
        }
        Ok(())
    }

    async fn check_stops(&mut self, log: usize, entry: &Entry, chain: &[Link]) -> Result<()> {
        let runs = chain.iter().map(|link| Subject::Run(link.run.clone()));
        let subjects: Vec<_> = runs
            .chain(entry.key.clone().map(Subject::Key))
            .chain(digests(entry, chain).map(Subject::Request))
            .collect();
        for subject in subjects {
            let stops: Vec<Stop> = self.seen.get(stops_key(&subject)).await?.unwrap_or_default();
            for Stop { log: its_log, seq, time, verdict, scope } in stops {
                let applies = verdict == Verdict::Deny || !entry.required.is_empty();
                if !applies || level(&scope, entry, chain).is_none() {
                    continue;
                }
                ensure!(its_log != log, "it follows the {verdict} in record {seq}");
                let later = Timestamp::from(entry.time).since(time);
                ensure!(
                    later <= self.trust.tolerance,
                    "by the replicas' clocks it comes {later:.1?} after the {verdict} in record \
                     {seq} of another log; see --tolerance"
                );
            }
        }
        Ok(())
    }

    async fn check_allows(&mut self, log: usize, entry: &Entry, chain: &[Link]) -> Result<()> {
        let mut allows = Vec::new();
        let (withheld, shown): (Vec<&Digest>, Vec<_>) =
            entry.clearances.iter().flatten().partition(|id| self.withheld.contains(id));
        for id in shown {
            let allow = self.earlier_allow(log, *id).await?;
            let context = format!("it rests on an allow of {:?}", allow.guardrail);
            let level = self.check_allow(log, entry, chain, &allow).await.context(context)?;
            allows.push((level, allow));
        }
        let no_roster = Roster::default();
        let roster = self.keys.get(&log).and_then(GuardrailKeys::roster).unwrap_or(&no_roster);
        for operator in allows.iter().filter_map(|(_, allow)| allow.operator.as_ref()) {
            let users = chain.iter().filter_map(|link| link.user.as_ref()).chain(&entry.user);
            approvals::check_not_own(operator, users, roster)?;
        }
        let starter = |level: usize| chain.get(level).and_then(|link| link.starter.as_ref());
        // A sub-run always has an allow of its own. Each withheld one may stand for one that is missing.
        let mut excused = if allows.is_empty() { 0 } else { withheld.len() };
        for name in &entry.required {
            // The starter's allow for a sub-run does not stand in for its allow for the parent.
            let own = allows
                .iter()
                .filter(|(level, allow)| allow.guardrail == *name && starter(*level) != Some(name));
            let shortfall = approvals::shortfall(name, own.map(|(_, allow)| allow), roster);
            match (excused.checked_sub(shortfall), roster.quorum(name)) {
                (Some(left), _) => excused = left,
                (None, None) => bail!("it has no clearance from the guardrail {name:?}"),
                (None, Some(size)) => bail!("it lacks the quorum of {size} that {name:?} needs"),
            }
        }
        if entry.event == "release" {
            self.approvers.count(allows.iter().map(|(_, allow)| allow));
        }
        // Only a held answer can be released with nothing required, after a change of policy.
        if entry.required.is_empty() {
            let stage = entry.stage.as_deref();
            ensure!(entry.event != "release" || stage == Some("response"), "it has no clearance");
            return Ok(());
        }
        for (level, name) in (0..chain.len()).filter_map(|level| Some((level, starter(level)?))) {
            ensure!(
                allows.iter().any(|(at, allow)| (*at, &allow.guardrail) == (level, name)),
                "its sub-run has no clearance of its own from {name:?}, which started it"
            );
        }
        Ok(())
    }

    /// A replica may learn an allow before its own policy has the key. Its token is verified now.
    async fn earlier_allow(&mut self, log: usize, id: Digest) -> Result<Clearance> {
        let allow: Option<Clearance> = self.seen.get(log_key(log, "allow", &id.0)).await?;
        let allow = allow.context("it rests on a clearance that is no earlier allow")?;
        let token: Option<String> = self.seen.get(log_key(log, "token", &id.0)).await?;
        let signed = token.and_then(|token| self.keys.get(&log)?.open_token(&token));
        let agrees = |it: &Clearance| {
            (it.id, it.verdict, &it.operator) == (id, Verdict::Allow, &allow.operator)
        };
        Ok(signed.filter(agrees).unwrap_or(allow))
    }

    /// Checks that an allow covers the request, and returns its index in `chain`.
    async fn check_allow(
        &mut self,
        log: usize,
        entry: &Entry,
        chain: &[Link],
        allow: &Clearance,
    ) -> Result<usize> {
        let level = level(&allow.scope, entry, chain).context("that is for another request")?;
        let in_force = self.keys.get(&log).is_some_and(|keys| keys.is_in_force(allow.signer));
        ensure!(in_force, "its key is not in the policy in force");
        ensure!(Timestamp::from(entry.time) < allow.expires + RECORDING_DELAY, "that had expired");
        let stage = entry.stage.clone().unwrap_or_default();
        let stage = serde_json::from_value::<Stage>(stage.into()).ok();
        ensure!(allow.stage.is_none() || allow.stage == stage, "that is for another stage");
        if !allow.is_single_use() {
            return Ok(level);
        }
        if let Some(seq) = self.seen.get::<u64>(log_key(log, "revoked", &allow.id.0)).await? {
            bail!("that was revoked in record {seq}");
        }
        let (receipt, scope) = (entry.receipt.clone(), entry.scope());
        // An allow that names only a key also covers the request that follows a redirect.
        let is_redirected = match &allow.scope {
            Scope { key: Some(key), request: None, .. } => {
                self.seen.get::<bool>(global_key("redirected", key)).await?
            }
            _ => None,
        };
        match self.seen.get::<Spend>(allow.id).await? {
            None => self.seen.put(allow.id, &Spend { log, seq: entry.seq, receipt, scope }).await?,
            Some(spend) if spend.receipt.is_some() && spend.receipt == receipt => {}
            Some(spend) if scope.key.is_some() && spend.scope == scope => {}
            Some(_) if is_redirected.is_some() => {}
            Some(spend) if spend.log == log => bail!("that was spent in record {}", spend.seq),
            Some(spend) => bail!("that was spent in record {} of another log", spend.seq),
        }
        Ok(level)
    }
}
