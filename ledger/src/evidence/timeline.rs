//! All that happened in a run, a session or a trace, through handoffs and sub-runs.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use anyhow::{Result, ensure};
use holdshort_policy::gate::MAX_DEPTH;

use super::filter::{Filter, as_written};
use super::search::{self, Ground};
use super::{Entry, Found};
use crate::{IndexKey, Reader};

/// A record, and how many parents its run has.
pub struct Moment {
    pub found: Found,
    pub depth: usize,
}

#[derive(Default)]
struct Gathered {
    records: BTreeMap<(i64, u64), Found>,
    /// The runs whose records are wanted, and whether all are or only the clearances.
    runs: HashMap<Arc<str>, bool>,
    unread: Vec<Arc<str>>,
    parents: HashMap<Arc<str>, Arc<str>>,
}

/// The run, session or trace that a filter names, and the rest of it, which thins out the result.
pub struct Subject {
    named: Filter,
    rest: Filter,
}

impl Subject {
    pub fn of(filter: &Filter) -> Result<Self> {
        let mut rest = filter.clone();
        let (run, session, trace) = (rest.run.take(), rest.session.take(), rest.trace.take());
        let count = [&run, &session, &trace].into_iter().flatten().count();
        ensure!(count == 1, "a timeline is of one run, one session or one trace; name one");
        Ok(Self { named: Filter { run, session, trace, ..Filter::default() }, rest })
    }

    pub async fn timeline(&self, logs: &[Reader]) -> Result<Vec<Moment>> {
        let mut gathered = Gathered::default();
        match &self.named.run {
            Some(run) => gathered.want(run.as_str().into(), true),
            None => gathered.seed(logs, &self.named).await?,
        }
        while let Some(run) = gathered.unread.pop() {
            gathered.read_run(logs, &run).await?;
        }
        gathered.add_cited(logs).await?;
        let is_wanted = |Moment { found, .. }: &Moment| self.rest.wants(&found.entry, &found.text);
        Ok(gathered.in_order().filter(is_wanted).collect())
    }
}

impl Gathered {
    fn want(&mut self, run: Arc<str>, whole: bool) {
        if self.runs.get(&run).is_none_or(|was_whole| whole && !was_whole) {
            self.runs.insert(run.clone(), whole);
            self.unread.push(run);
        }
    }

    fn add(&mut self, found: Found) {
        self.records.insert((found.log, found.entry.seq), found);
    }

    /// A run may have requests outside a trace, but not outside its session.
    async fn seed(&mut self, logs: &[Reader], filter: &Filter) -> Result<()> {
        for reader in logs {
            let add = |found: Found| {
                if let Some(run) = &found.entry.run {
                    self.want(run.clone(), filter.session.is_some());
                }
                self.add(found);
                Ok(())
            };
            search::forwards(reader, filter, 0..u64::MAX, add).await?;
        }
        Ok(())
    }

    async fn read_run(&mut self, logs: &[Reader], run: &Arc<str>) -> Result<()> {
        let (whole, written) = (self.runs.get(run) == Some(&true), as_written(run));
        for reader in logs {
            let mut texts = reader.kept_as(IndexKey::Start(run)).await?;
            for first in reader.mentioning(IndexKey::Run(run)).await? {
                for group in reader.groups(first, first + 1).await? {
                    let lines = group.lines().map(|(_, text)| text);
                    texts.extend(lines.filter(|text| text.contains(&written)).map(str::to_owned));
                }
            }
            for text in texts {
                let entry = Entry::parse(&text)?;
                match (&entry.run, &entry.parent) {
                    (Some(child), Some(parent)) if parent == run && whole => {
                        self.want(child.clone(), true);
                    }
                    (Some(own), parent) if own == run && (whole || entry.verdict.is_some()) => {
                        if let Some(parent) = parent {
                            self.parents.insert(run.clone(), parent.clone());
                            self.want(parent.clone(), false);
                        }
                        self.add(Found { log: reader.log, text, entry });
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }

    /// Adds the clearances that name a key or a request, and no run.
    async fn add_cited(&mut self, logs: &[Reader]) -> Result<()> {
        let mut known: HashSet<_> = self.records.values().filter_map(|it| it.entry.id).collect();
        let mut missing = Vec::new();
        for Found { log, entry, .. } in self.records.values() {
            missing.extend(entry.cited().filter(|id| known.insert(*id)).map(|id| (*log, id)));
        }
        for (log, id) in missing {
            let Some(reader) = logs.iter().find(|reader| reader.log == log) else { continue };
            if let Some(found) = Ground::Clearance(id).find(reader, u64::MAX).await? {
                self.add(found);
            }
        }
        Ok(())
    }

    /// Each log in its own order, and the logs merged by their clocks. A clearance is shown once.
    fn in_order(self) -> impl Iterator<Item = Moment> {
        let taken = self.records.values().filter(|found| !found.entry.learned);
        let mut shown: HashSet<_> = taken.filter_map(|found| found.entry.id).collect();
        let mut clocks = HashMap::new();
        let mut dated = Vec::new();
        for found in self.records.into_values() {
            let clock = clocks.entry(found.log).or_insert(found.entry.time);
            *clock = found.entry.time.max(*clock);
            if !found.entry.learned || found.entry.id.is_none_or(|id| shown.insert(id)) {
                dated.push((*clock, found));
            }
        }
        dated.sort_by_key(|(clock, _)| *clock);
        dated.into_iter().map(move |(_, found)| {
            let chain =
                std::iter::successors(found.entry.run.as_ref(), |run| self.parents.get(*run));
            Moment { depth: chain.skip(1).take(MAX_DEPTH).count(), found }
        })
    }
}
