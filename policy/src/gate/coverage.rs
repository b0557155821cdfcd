//! Which verdicts cover a request, and whether they are enough to release it.

use std::sync::Arc;

use smallvec::SmallVec;

use super::cache::{RunLink, SubjectCache};
use super::state::CachedClearance;
use super::{Request, Spend, Subject, quorum};
use crate::clearance::{Clearance, Scope, Signers, Stage, Verdict};
use crate::digest::Digest;
use crate::time::Timestamp;

/// The allows that a release rests on.
pub(super) type Allows = SmallVec<[Arc<Clearance>; 2]>;

/// The verdicts that cover one request, each with the place in its chain of runs that it names.
pub(super) struct Coverage<'a> {
    cache: &'a SubjectCache,
    chain: &'a [RunLink],
    verdicts: SmallVec<[(usize, &'a CachedClearance); 4]>,
    /// What the guardrails that were asked about it have answered.
    answers: &'a [CachedClearance],
}

/// Where in `chain` a clearance applies, if all that it names matches the request. One that names
/// no run speaks for the request's own.
fn level(clearance: &Scope, request: &Request, chain: &[RunLink]) -> Option<usize> {
    let key_matches = clearance.key.is_none() || clearance.key == request.scope.key;
    let digest_matches =
        clearance.request.is_none_or(|named| request.digests().any(|it| it == named));
    match &clearance.run {
        _ if !key_matches || !digest_matches => None,
        Some(run) => chain.iter().position(|link| link.run == *run),
        None => Some(0),
    }
}

impl<'a> Coverage<'a> {
    pub fn new(
        cache: &'a SubjectCache,
        subjects: &[Subject],
        request: &Request,
        chain: &'a [RunLink],
        answers: &'a [CachedClearance],
    ) -> Self {
        let verdicts = subjects
            .iter()
            .filter_map(|subject| cache.get(subject))
            .flat_map(|state| &state.verdicts)
            // A state keeps only the longest-lived of a guardrail's allows for a whole run.
            .chain(answers.iter().filter(|answer| !answer.clearance.is_single_use()))
            .filter_map(|cached| Some((level(&cached.clearance.scope, request, chain)?, cached)))
            .collect();
        Self { cache, chain, verdicts, answers }
    }

    pub fn is_empty(&self) -> bool {
        self.verdicts.is_empty()
    }

    pub fn find(&self, verdict: Verdict) -> Option<Arc<Clearance>> {
        let mut clearances = self.verdicts.iter().map(|(_, cached)| &cached.clearance);
        clearances.find(|clearance| clearance.verdict == verdict).cloned()
    }

    /// The guardrail that started the run at `level` under a parent.
    fn starter(&self, level: usize) -> Option<&'a Arc<str>> {
        let start = self.chain.get(level)?.start.as_ref()?;
        start.parent().map(|_| &start.guardrail)
    }

    /// Whether `request` is the one that `allow` was spent on, sent again or redirected. That is so
    /// only while its idempotency key keeps it from taking effect twice.
    fn is_spent_on(
        &self,
        allow: &Clearance,
        spend: &Spend,
        request: &Request,
        now: Timestamp,
    ) -> bool {
        let is_response = request.stage == Stage::Response;
        let is_enforced = request.idempotency.is_some() || is_response;
        let is_current = spend.until.map_or(is_response, |until| now < until)
            || self.cache.is_retry(request, now);
        let is_same = spend.request == request.scope.request
            || allow.scope.request.is_none() && self.cache.follows_redirect(request, now);
        spend.key.is_some()
            && spend.key == request.scope.key
            && is_enforced
            && is_current
            && is_same
    }

    /// The allows of `guardrail` that count for `request`, at the places in its chain that `at` picks.
    pub fn usable(
        &self,
        (guardrail, at): (&str, &dyn Fn(usize) -> bool),
        request: &Request,
        spent_here: &[Digest],
        signers: &Signers,
        now: Timestamp,
    ) -> impl Iterator<Item = &'a CachedClearance> {
        let is_usable = move |cached: &CachedClearance| {
            let allow = &cached.clearance;
            let unspent = cached.spend.as_ref().is_none_or(|spend| {
                spent_here.contains(&allow.id) || self.is_spent_on(allow, spend, request, now)
            });
            let is_about_it = !request.asked.contains(&allow.guardrail)
                || allow.scope.request.is_some()
                || self.answers.iter().any(|answer| answer.clearance.id == allow.id);
            allow.verdict == Verdict::Allow
                && is_about_it
                && unspent
                && now < allow.expires
                && allow.stage.is_none_or(|stage| stage == request.stage)
                && signers.all.contains(&allow.signer)
                && !quorum::is_self_approval(allow, self.chain, &signers.roster)
        };
        self.verdicts
            .iter()
            .filter(move |(level, cached)| {
                *cached.clearance.guardrail == *guardrail && at(*level) && is_usable(cached)
            })
            .map(|(_, cached)| *cached)
    }

    /// The allows that release `request`, or else the guardrails that it still waits for.
    ///
    /// Each sub-run in the chain needs its starter's allow for itself. That allow says nothing of
    /// the parent, so each required guardrail must have cleared the chain apart from it.
    pub fn allows(
        &self,
        request: &Request,
        spent_here: &[Digest],
        signers: &Signers,
        now: Timestamp,
    ) -> Result<Allows, Vec<Arc<str>>> {
        if request.require.is_empty() {
            return Ok(Allows::new());
        }
        let (mut allows, mut missing) = (Allows::new(), Vec::new());
        let mut need = |guardrail: &Arc<str>, at: &dyn Fn(usize) -> bool| {
            let usable = self.usable((guardrail, at), request, spent_here, signers, now);
            let found = match signers.roster.quorum(guardrail) {
                Some(size) => quorum::reached(usable.collect(), size).map(|it| allows.extend(it)),
                // Spend nothing where that will do, and otherwise what expires first.
                None => usable
                    .min_by_key(|CachedClearance { clearance: it, spend }| {
                        (it.is_single_use(), spend.is_none(), it.expires, it.id)
                    })
                    .map(|best| allows.push(best.clearance.clone())),
            };
            if found.is_none() && !missing.contains(guardrail) {
                missing.push(guardrail.clone());
            }
        };
        for level in 0..self.chain.len() {
            self.starter(level).inspect(|starter| need(starter, &|at| at == level));
        }
        for guardrail in request.require.iter() {
            need(guardrail, &|at| self.starter(at) != Some(guardrail));
        }
        if missing.is_empty() { Ok(allows) } else { Err(missing) }
    }
}
