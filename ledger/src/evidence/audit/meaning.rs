//! Whether records make sense: each release follows the allows that it needed, and no deny.
//!
//! The rules are written here again, and not borrowed from the gate, so that a fault there shows.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, Result, bail, ensure};
use holdshort_policy::clearance::{Clearance, Scope, Stage, Verdict};
use holdshort_policy::digest::Digest;
use holdshort_policy::gate::Subject;
use holdshort_policy::time::Timestamp;
use serde::{Deserialize, Serialize};

use super::keys::{Keys, Pins};
use super::notes::Notes;
use super::trust::Trust;
use crate::evidence::Entry;

/// A record is dated a little after the gate looked at its clock.
pub const RECORDING_DELAY: Duration = Duration::from_secs(5);

/// A run, and the guardrail that started it under the next run in the chain.
struct Link {
    run: Arc<str>,
    starter: Option<Arc<str>>,
}

#[derive(Serialize, Deserialize)]
struct Start {
    guardrail: Arc<str>,
    parent: Option<Arc<str>>,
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

#[derive(Default)]
pub struct Meaning {
    pins: Pins,
    tolerance: Duration,
    keys: HashMap<usize, Keys>,
    notes: Notes,
    pub releases: u64,
}

/// Each log must hold the allows and starts that it rests on, so those are noted by log.
fn own(log: usize, kind: &str, name: &[u8]) -> Digest {
    Digest::of_fields([&log.to_be_bytes(), kind.as_bytes(), name])
}

fn stops_on(subject: &Subject) -> Digest {
    Digest::of(subject.to_string())
}

/// Where in `chain` a clearance applies, if all that it names matches the request.
fn level(names: &Scope, request: &Entry, chain: &[Link]) -> Option<usize> {
    let matches = (names.key.is_none() || names.key == request.key)
        && (names.request.is_none() || names.request == request.request);
    let place = |run: &Arc<str>| chain.iter().position(|link| link.run == *run);
    names.run.as_ref().map_or(Some(0), place).filter(|_| matches)
}

impl Meaning {
    pub fn new(trust: &Trust) -> Self {
        Self { pins: trust.pins.clone(), tolerance: trust.tolerance, ..Self::default() }
    }

    /// Takes the next record of the log numbered `log`. The error says what is wrong with it.
    pub async fn take(&mut self, log: usize, entry: &Entry, text: &str) -> Result<()> {
        match &*entry.event {
            "policy" => {
                let keyring = serde_json::from_str(text).context("its keys cannot be read")?;
                self.keys.entry(log).or_default().enforce(keyring, &self.pins);
            }
            "clearance" => {
                let keys = self.keys.entry(log).or_default();
                let clearance = keys.open(entry, &self.pins)?;
                if clearance.verdict == Verdict::Allow && !keys.is_in_force(clearance.signer) {
                    self.notes.put(own(log, "token", &clearance.id.0), &entry.token).await?;
                }
                self.file(log, entry, clearance).await?;
            }
            "allow" => {
                let chain = self.chain(log, entry).await?;
                self.check_stops(log, entry, &chain).await?;
            }
            _ if entry.is_release() => {
                let chain = self.chain(log, entry).await?;
                self.check_stops(log, entry, &chain).await?;
                self.check_allows(log, entry, &chain).await?;
                self.releases += 1;
            }
            _ => {}
        }
        Ok(())
    }

    async fn file(&mut self, log: usize, entry: &Entry, clearance: Clearance) -> Result<()> {
        let Clearance { verdict, scope, .. } = clearance.clone();
        match verdict {
            Verdict::Allow => self.notes.put(own(log, "allow", &clearance.id.0), &clearance).await,
            Verdict::Start => {
                let key = own(log, "start", scope.run.unwrap_or_default().as_bytes());
                let parent = clearance.parent().cloned();
                match self.notes.get::<Start>(key).await? {
                    Some(_) => Ok(()),
                    None => {
                        self.notes.put(key, &Start { guardrail: clearance.guardrail, parent }).await
                    }
                }
            }
            Verdict::Deny | Verdict::End => {
                let key = stops_on(&Subject::of(&scope));
                let mut stops: Vec<Stop> = self.notes.get(key).await?.unwrap_or_default();
                if stops.iter().any(|it| (it.log, it.verdict, &it.scope) == (log, verdict, &scope))
                {
                    return Ok(());
                }
                stops.push(Stop { log, seq: entry.seq, time: entry.time.into(), verdict, scope });
                self.notes.put(key, &stops).await
            }
        }
    }

    /// The request's run and its parents, nearest first.
    async fn chain(&mut self, log: usize, entry: &Entry) -> Result<Vec<Link>> {
        let (mut chain, mut next) = (Vec::<Link>::new(), entry.run.clone());
        while let Some(run) = next {
            ensure!(chain.iter().all(|link| link.run != run), "its run is its own parent");
            let start: Option<Start> = self.notes.get(own(log, "start", run.as_bytes())).await?;
            next = start.as_ref().and_then(|start| start.parent.clone());
            let starter = start.filter(|_| next.is_some()).map(|start| start.guardrail);
            chain.push(Link { run, starter });
        }
        Ok(chain)
    }

    async fn check_stops(&mut self, log: usize, entry: &Entry, chain: &[Link]) -> Result<()> {
        let runs = chain.iter().map(|link| Subject::Run(link.run.clone()));
        let subjects: Vec<_> = runs
            .chain(entry.key.clone().map(Subject::Key))
            .chain(entry.request.map(Subject::Request))
            .collect();
        for subject in subjects {
            let stops: Vec<Stop> = self.notes.get(stops_on(&subject)).await?.unwrap_or_default();
            for Stop { log: its_log, seq, time, verdict, scope } in stops {
                let applies = verdict == Verdict::Deny || !entry.required.is_empty();
                if !applies || level(&scope, entry, chain).is_none() {
                    continue;
                }
                ensure!(its_log != log, "it follows the {verdict} in record {seq}");
                let later = Timestamp::from(entry.time).since(time);
                ensure!(
                    later <= self.tolerance,
                    "by the replicas' clocks it comes {later:.1?} after the {verdict} in record \
                     {seq} of another log; see --tolerance"
                );
            }
        }
        Ok(())
    }

    async fn check_allows(&mut self, log: usize, entry: &Entry, chain: &[Link]) -> Result<()> {
        let mut allows = Vec::new();
        for id in entry.clearances.iter().flatten() {
            let allow = self.earlier_allow(log, *id).await?;
            let level = self.check_allow(log, entry, chain, &allow).await;
            let name = allow.guardrail;
            allows
                .push((level.with_context(|| format!("it rests on an allow of {name:?}"))?, name));
        }
        let starter = |level: usize| chain.get(level).and_then(|link| link.starter.as_ref());
        // A starter's allow for a sub-run says nothing of the parent.
        for name in &entry.required {
            ensure!(
                allows.iter().any(|(level, by)| by == name && starter(*level) != Some(name)),
                "it has no clearance from the guardrail {name:?}"
            );
        }
        // Only an answer is released with nothing required: the policy changed while it was held.
        if entry.required.is_empty() {
            let stage = entry.stage.as_deref();
            ensure!(entry.event != "release" || stage == Some("response"), "it has no clearance");
            return Ok(());
        }
        for (level, name) in (0..chain.len()).filter_map(|level| Some((level, starter(level)?))) {
            ensure!(
                allows.contains(&(level, name.clone())),
                "its sub-run has no clearance of its own from {name:?}, which started it"
            );
        }
        Ok(())
    }

    /// A replica may learn an allow before its own policy has the key. Then the token is read now.
    async fn earlier_allow(&mut self, log: usize, id: Digest) -> Result<Clearance> {
        let allow: Option<Clearance> = self.notes.get(own(log, "allow", &id.0)).await?;
        let allow = allow.context("it rests on a clearance that is no earlier allow")?;
        let token: Option<String> = self.notes.get(own(log, "token", &id.0)).await?;
        let signed = token.and_then(|token| self.keys.get(&log)?.open_token(&token));
        Ok(signed.filter(|it| (it.id, it.verdict) == (id, Verdict::Allow)).unwrap_or(allow))
    }

    /// Returns the allow's place in `chain`.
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
        let (receipt, scope) = (entry.receipt.clone(), entry.scope());
        match self.notes.get::<Spend>(allow.id).await? {
            None => {
                self.notes.put(allow.id, &Spend { log, seq: entry.seq, receipt, scope }).await?
            }
            Some(spend) if spend.receipt.is_some() && spend.receipt == receipt => {}
            Some(spend) if scope.key.is_some() && spend.scope == scope => {}
            Some(spend) if spend.log == log => bail!("that was spent in record {}", spend.seq),
            Some(spend) => bail!("that was spent in record {} of another log", spend.seq),
        }
        Ok(level)
    }
}
