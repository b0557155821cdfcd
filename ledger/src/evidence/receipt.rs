//! A receipt: one request's records, the clearances and policies behind them, and their proofs.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Context as _, Result, ensure};
use holdshort_policy::clearance::Verdict;
use holdshort_policy::digest::Digest;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::audit::{Approvers, ReleaseChecker, Trust};
use super::export::Hashes;
use super::filter::Filter;
use super::{Entry, search};
use crate::proof::Prover;
use crate::{IndexKey, Reader};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Receipt {
    receipt: String,
    records: Vec<Box<RawValue>>,
    /// An inclusion proof for each record.
    proofs: Vec<Hashes>,
    checkpoint: String,
    /// The cited clearances that are left out, because they show the id of a parent run.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub withheld: Vec<Digest>,
}

impl Receipt {
    /// Builds the receipt, if the request is in `reader`'s log.
    ///
    /// A run's id is a credential, so only a `full` receipt has the records that name other runs.
    pub async fn find(reader: &Reader, id: &str, full: bool) -> Result<Option<Self>> {
        let Some(last) = reader.last_group().await? else { return Ok(None) };
        let filter = Filter { receipt: Some(id.to_owned()), ..Filter::default() };
        let own = search::backwards(reader, &filter, last.end(), usize::MAX, usize::MAX).await?;
        let Some(latest) = own.entries.front().map(|entry| entry.seq) else { return Ok(None) };

        let mut entries = Vec::new();
        let own_run = own.entries.iter().find_map(|entry| entry.run.clone());
        let mut run = own_run.clone();
        let mut seen = HashSet::new();
        while let Some(name) = run.take().filter(|run| seen.insert(run.clone())) {
            let start = search::dependency(reader, IndexKey::Start(&name), latest).await?;
            run = start.as_ref().and_then(|start| start.parent.clone());
            entries.extend(start);
        }
        let rests_on_session = own.entries.iter().any(|it| it.content.is_some() && it.is_release());
        for entry in own.entries {
            for key in entry.cited().map(IndexKey::Clearance) {
                entries.extend(search::dependency(reader, key, entry.seq).await?);
            }
            entries.push(entry);
        }
        let names_another_run =
            |it: &mut Entry| it.parent.is_some() || it.run.is_some() && it.run != own_run;
        let hidden = entries.extract_if(.., |entry| !full && names_another_run(entry));
        // An approval for a session rests on the starts that name that session.
        let hidden = hidden.filter(|it| it.verdict != Some(Verdict::Start) || rests_on_session);
        let mut withheld = Vec::from_iter(hidden.filter_map(|entry| entry.id));
        withheld.sort_unstable();
        withheld.dedup();

        // Newest first, because one policy record serves all the records that follow it.
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.seq));
        let mut policies = Vec::<Entry>::new();
        for Entry { seq, policy, .. } in &entries {
            let is_served = policies.last().is_some_and(|it| it.seq < *seq && it.policy == *policy);
            if let Some(policy) = policy.filter(|_| !is_served) {
                policies.extend(search::dependency(reader, IndexKey::Policy(policy), *seq).await?);
            }
        }

        let texts = entries.into_iter().chain(policies).map(|entry| (entry.seq, entry.text));
        let (mut records, mut proofs) = (Vec::new(), Vec::new());
        let mut prover = Prover::new(reader, last.end());
        for (seq, text) in BTreeMap::from_iter(texts) {
            records.push(RawValue::from_string(text)?);
            proofs.push(Hashes(prover.inclusion(seq).await?));
        }
        Ok(Some(Self {
            receipt: id.to_owned(),
            records,
            proofs,
            checkpoint: last.checkpoint,
            withheld,
        }))
    }

    /// Checks the proofs and the releases, and returns the records and who approved.
    pub async fn verify(&self, trust: &Trust) -> Result<(Vec<Entry>, Approvers)> {
        let checkpoint = trust.open(&self.checkpoint)?.checkpoint;
        ensure!(self.records.len() == self.proofs.len(), "it needs one proof for each record");
        let (mut checker, mut entries) = (ReleaseChecker::new(trust), Vec::<Entry>::new());
        checker.withheld = &self.withheld;
        for (record, proof) in self.records.iter().zip(&self.proofs) {
            let entry @ Entry { seq, .. } = proof.prove(&compact(record.get())?, checkpoint)?;
            ensure!(entries.last().is_none_or(|it| it.seq < seq), "record {seq} is out of order");
            let is_own = entry.receipt.as_ref().is_none_or(|id| *id == self.receipt);
            ensure!(is_own, "record {seq} is another request's");
            checker.check(0, &entry).await.with_context(|| entry.name())?;
            entries.push(entry);
        }
        ensure!(entries.iter().any(|it| it.receipt.is_some()), "it has no record of its request");
        Ok((entries, checker.approvers))
    }
}

/// Writes JSON as the ledger does, so that a receipt still verifies after it was pretty-printed.
fn compact(mut json: &str) -> Result<String> {
    let mut compact = String::with_capacity(json.len());
    while let Some(quote) = json.find('"') {
        let (before, rest) = json.split_at(quote);
        let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<String>();
        let string = strings.next().context("a string does not end")??;
        compact.extend(before.split_ascii_whitespace());
        compact += &serde_json::to_string(&string)?;
        json = rest.split_at(strings.byte_offset()).1;
    }
    compact.extend(json.split_ascii_whitespace());
    Ok(compact)
}
