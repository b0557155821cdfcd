//! A receipt: one request's records, the clearances and policies behind them, and their proofs.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Context as _, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::audit::{Meaning, Trust};
use super::filter::Filter;
use super::frame::Hashes;
use super::search::{self, Ground};
use super::{Entry, Found};
use crate::Reader;
use crate::proof::Prover;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Receipt {
    receipt: String,
    records: Vec<Box<RawValue>>,
    /// One for each record.
    proofs: Vec<Hashes>,
    checkpoint: String,
}

impl Receipt {
    /// Makes the receipt from the log that `reader` is on, if the request is there.
    pub async fn find(reader: &Reader, id: &str) -> Result<Option<Self>> {
        let Some(last) = reader.last_group().await? else { return Ok(None) };
        let filter = Filter { receipt: Some(id.to_owned()), ..Filter::default() };
        let own = search::backwards(reader, &filter, last.end(), usize::MAX, u64::MAX).await?.found;
        let Some(latest) = own.front().map(|found| found.entry.seq) else { return Ok(None) };

        let mut grounds = Vec::new();
        let mut run = own.iter().find_map(|found| found.entry.run.clone());
        let mut seen = HashSet::new();
        while let Some(name) = run.take().filter(|run| seen.insert(run.clone())) {
            let start = Ground::Start(&name).find(reader, latest).await?;
            run = start.as_ref().and_then(|start| start.entry.parent.clone());
            grounds.extend(start);
        }
        for Found { entry, .. } in &own {
            for id in entry.cited() {
                grounds.extend(Ground::Clearance(id).find(reader, entry.seq).await?);
            }
        }
        let mut records: BTreeMap<_, _> =
            own.into_iter().chain(grounds).map(|found| (found.entry.seq, found)).collect();
        // From the last record back, as one policy record serves all that follow it.
        let mut policies = Vec::<Found>::new();
        for Found { entry, .. } in records.values().rev() {
            let is_served = policies.last().is_some_and(|policy| {
                policy.entry.seq < entry.seq && policy.entry.policy == entry.policy
            });
            if let Some(policy) = entry.policy.filter(|_| !is_served) {
                policies.extend(Ground::Policy(policy).find(reader, entry.seq).await?);
            }
        }
        records.extend(policies.into_iter().map(|found| (found.entry.seq, found)));

        let (mut prover, mut proofs) = (Prover::new(last.end()), Vec::new());
        for seq in records.keys() {
            proofs.push(Hashes(prover.inclusion(reader, *seq).await?));
        }
        let records = records.into_values().map(|found| RawValue::from_string(found.text));
        let records = records.collect::<Result<_, _>>()?;
        Ok(Some(Self { receipt: id.to_owned(), records, proofs, checkpoint: last.checkpoint }))
    }

    /// Returns its records as they were hashed.
    pub async fn verify(&self, trust: &Trust) -> Result<Vec<String>> {
        let (_, checkpoint) = trust.open(&self.checkpoint)?;
        ensure!(self.records.len() == self.proofs.len(), "it needs one proof for each record");
        let mut meaning = Meaning::new(trust);
        let (mut records, mut previous, mut has_own) = (Vec::new(), None, false);
        for (record, proof) in self.records.iter().zip(&self.proofs) {
            let record = compact(record.get())?;
            let entry: Entry = proof.prove(&record, checkpoint)?;
            let seq = entry.seq;
            ensure!(previous.replace(seq) < Some(seq), "record {seq} is out of order");
            if let Some(id) = &entry.receipt {
                ensure!(*id == self.receipt, "record {seq} is another request's");
                has_own = true;
            }
            meaning.take(0, &entry, &record).await.with_context(|| entry.name())?;
            records.push(record);
        }
        ensure!(has_own, "it has no record of its request");
        Ok(records)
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
