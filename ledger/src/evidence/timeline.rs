//! Collects the records of a run, a session or a trace, following handoffs and sub-runs.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use anyhow::{Result, ensure};
use holdshort_policy::digest::Digest;
use holdshort_policy::gate::MAX_DEPTH;

use super::filter::{Filter, json_escaped};
use super::users::Users;
use super::{Entry, search};
use crate::{IndexKey, Reader};

pub struct TimelineQuery {
    /// The run, the session, the trace or the user.
    root: Filter,
    /// The other conditions, which only hide rows of the result.
    rest: Filter,
}

impl TimelineQuery {
    pub fn new(mut rest: Filter) -> Result<Self> {
        let (run, session, trace) = (rest.run.take(), rest.session.take(), rest.trace.take());
        let count = [&run, &session, &trace].into_iter().flatten().count();
        let (user, why) =
            (rest.user.clone(), "a timeline is of one run, one session or one trace; name one");
        ensure!(count == 1 || count == 0 && user.is_some(), why);
        Ok(Self { root: Filter { run, session, trace, user, ..Filter::default() }, rest })
    }

    /// Returns up to `limit` records. `cursor` says where each log continues, and is moved on.
    ///
    /// It reads all of the timeline's records, but keeps only a page of them for each log.
    pub async fn page(
        &self,
        logs: &[Reader],
        cursor: &mut Cursor,
        limit: usize,
    ) -> Result<TimelinePage> {
        let mut collector = Collector {
            rest: self.rest.clone(),
            cursor: cursor.clone(),
            limit,
            ..Collector::default()
        };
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
        Ok(collector.into_page(cursor))
    }
}

/// The next `seq` to show, by log.
pub type Cursor = BTreeMap<i64, u64>;

#[derive(Default)]
pub struct TimelinePage {
    /// The records in order, each with the number of parents that its run has.
    pub rows: Vec<(Entry, usize)>,
    pub has_more: bool,
}

#[derive(Default)]
struct Collector {
    rest: Filter,
    cursor: Cursor,
    limit: usize,
    /// For each log, the first records from its cursor on. One more than a page shows if more follow.
    candidates: BTreeMap<i64, BTreeMap<u64, Entry>>,
    /// The clearances that have been seen. A replica's copy is kept here until its original is seen.
    clearances: HashMap<Digest, Option<Box<Entry>>>,
    cited: HashSet<(i64, Digest)>,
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
        self.cited.extend(entry.cited().map(|id| (entry.log, id)));
        match entry.id {
            Some(id) if entry.learned => {
                self.clearances.entry(id).or_insert(Some(entry.into()));
            }
            id => {
                self.clearances.extend(id.map(|id| (id, None)));
                self.offer(entry);
            }
        }
    }

    fn offer(&mut self, entry: Entry) {
        if self.cursor.get(&entry.log).is_none_or(|next| entry.seq >= *next)
            && self.rest.matches(&entry)
        {
            let candidates = self.candidates.entry(entry.log).or_default();
            candidates.insert(entry.seq, entry);
            if candidates.len() - 1 > self.limit {
                candidates.pop_last();
            }
        }
    }

    /// A run may have requests outside a trace, but not outside its session.
    async fn read_root(&mut self, logs: &[Reader], root: &Filter) -> Result<()> {
        for reader in logs {
            let add = |entry: Entry| {
                entry.run.iter().for_each(|run| self.follow(run, root.trace.is_none()));
                self.add(entry);
                Ok(())
            };
            search::forwards(reader, root, 0..u64::MAX, add).await?;
        }
        Ok(())
    }

    async fn read_run(&mut self, reader: &Reader, run: &Arc<str>) -> Result<()> {
        let whole = self.runs.get(run) == Some(&true);
        let user = match self.rest.user {
            Some(_) => search::user_of(reader, &mut Users::default(), run).await?,
            None => None,
        };
        let mut add = |mut entry: Entry| {
            entry.user = entry.user.or_else(|| user.clone());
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
        for (log, id) in std::mem::take(&mut self.cited) {
            for reader in logs.iter().filter(|reader| reader.log == log) {
                if !self.clearances.contains_key(&id) {
                    let found =
                        search::dependency(reader, IndexKey::Clearance(id), u64::MAX).await?;
                    found.into_iter().for_each(|entry| self.add(entry));
                }
            }
        }
        Ok(())
    }

    /// Keeps each log's own order, and merges the logs by their clocks.
    fn into_page(mut self, cursor: &mut Cursor) -> TimelinePage {
        std::mem::take(&mut self.clearances).into_values().flatten().for_each(|it| self.offer(*it));
        let mut rows = Vec::new();
        while rows.len() < self.limit {
            let firsts = self.candidates.values_mut().filter_map(BTreeMap::first_entry);
            let Some(first) = firsts.min_by_key(|first| first.get().time) else { break };
            let entry = first.remove();
            cursor.insert(entry.log, entry.seq + 1);
            let chain = std::iter::successors(entry.run.as_ref(), |run| self.parents.get(*run));
            let depth = chain.skip(1).take(MAX_DEPTH).count();
            rows.push((entry, depth));
        }
        TimelinePage { rows, has_more: self.candidates.values().any(|left| !left.is_empty()) }
    }
}
