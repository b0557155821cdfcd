//! Collects the records of a run, a session or a trace, following handoffs and sub-runs.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use anyhow::{Result, ensure};
use holdshort_policy::gate::MAX_DEPTH;

use super::filter::{Filter, json_escaped};
use super::{Entry, search};
use crate::{IndexKey, Reader};

pub struct TimelineQuery {
    /// The run, the session or the trace.
    root: Filter,
    /// The other conditions, which only hide rows of the result.
    rest: Filter,
}

impl TimelineQuery {
    pub fn new(mut rest: Filter) -> Result<Self> {
        let (run, session, trace) = (rest.run.take(), rest.session.take(), rest.trace.take());
        let count = [&run, &session, &trace].into_iter().flatten().count();
        ensure!(count == 1, "a timeline is of one run, one session or one trace; name one");
        Ok(Self { root: Filter { run, session, trace, ..Filter::default() }, rest })
    }

    /// Returns the records in order, each with the number of parents that its run has.
    pub async fn run(&self, logs: &[Reader]) -> Result<Vec<(Entry, usize)>> {
        let mut collector = Collector::default();
        match &self.root.run {
            Some(run) => collector.follow(&run.as_str().into(), true),
            None => collector.read_root(logs, &self.root).await?,
        }
        while let Some(run) = collector.unread.pop() {
            for reader in logs {
                collector.read_run(reader, &run).await?;
            }
        }
        collector.read_cited(logs).await?;
        Ok(collector.in_order().filter(|(entry, _)| self.rest.matches(entry)).collect())
    }
}

#[derive(Default)]
struct Collector {
    entries: BTreeMap<(i64, u64), Entry>,
    /// For each run, whether all of its records are wanted, or only its clearances.
    runs: HashMap<Arc<str>, bool>,
    unread: Vec<Arc<str>>,
    parents: HashMap<Arc<str>, Arc<str>>,
}

impl Collector {
    fn follow(&mut self, run: &Arc<str>, whole: bool) {
        if self.runs.get(run).is_none_or(|was_whole| whole && !was_whole) {
            self.runs.insert(run.clone(), whole);
            self.unread.push(run.clone());
        }
    }

    fn add(&mut self, entry: Entry) {
        self.entries.insert((entry.log, entry.seq), entry);
    }

    /// A run may have requests outside a trace, but not outside its session.
    async fn read_root(&mut self, logs: &[Reader], root: &Filter) -> Result<()> {
        for reader in logs {
            let add = |entry: Entry| {
                entry.run.iter().for_each(|run| self.follow(run, root.session.is_some()));
                self.add(entry);
                Ok(())
            };
            search::forwards(reader, root, 0..u64::MAX, add).await?;
        }
        Ok(())
    }

    async fn read_run(&mut self, reader: &Reader, run: &Arc<str>) -> Result<()> {
        let whole = self.runs.get(run) == Some(&true);
        let mut add = |entry: Entry| {
            match (&entry.run, &entry.parent) {
                (Some(child), Some(parent)) if parent == run && whole => self.follow(child, true),
                (Some(own), parent) if own == run && (whole || entry.verdict.is_some()) => {
                    if let Some(parent) = parent {
                        self.parents.insert(run.clone(), parent.clone());
                        self.follow(parent, false);
                    }
                    self.add(entry);
                }
                _ => {}
            }
            Ok(())
        };
        search::kept(reader, IndexKey::Start(run)).await?.into_iter().try_for_each(&mut add)?;
        let key = Some(IndexKey::Run(run));
        search::containing(reader, (key, &json_escaped(run)), 0..u64::MAX, add).await
    }

    /// Adds the clearances that name only a key or a request, and so belong to no run.
    async fn read_cited(&mut self, logs: &[Reader]) -> Result<()> {
        let mut known: HashSet<_> = self.entries.values().filter_map(|entry| entry.id).collect();
        for reader in logs {
            let cited = self.entries.values().filter(|it| it.log == reader.log);
            for id in Vec::from_iter(cited.flat_map(Entry::cited).filter(|id| known.insert(*id))) {
                let found = search::dependency(reader, IndexKey::Clearance(id), u64::MAX).await?;
                found.into_iter().for_each(|entry| self.add(entry));
            }
        }
        Ok(())
    }

    /// Keeps each log's own order, and merges the logs by their clocks. A clearance appears once.
    fn in_order(self) -> impl Iterator<Item = (Entry, usize)> {
        let originals = self.entries.values().filter(|entry| !entry.learned);
        let mut shown: HashSet<_> = originals.filter_map(|entry| entry.id).collect();
        let (mut clocks, mut dated) = (HashMap::new(), Vec::new());
        for entry in self.entries.into_values() {
            let clock = clocks.entry(entry.log).or_insert(entry.time);
            *clock = entry.time.max(*clock);
            if !entry.learned || entry.id.is_none_or(|id| shown.insert(id)) {
                dated.push((*clock, entry));
            }
        }
        dated.sort_by_key(|(clock, _)| *clock);
        dated.into_iter().map(move |(_, entry)| {
            let chain = std::iter::successors(entry.run.as_ref(), |run| self.parents.get(*run));
            let depth = chain.skip(1).take(MAX_DEPTH).count();
            (entry, depth)
        })
    }
}
