//! Builds rows from a ledger's records in one pass, with no index and in a fixed amount of memory.
//!
//! A row waits a while in memory for its outcome, and then goes to a temporary file. The few
//! outcomes that come later, and the approvers, are added when that file is read back.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};
use std::fs::File;
use std::hash::{BuildHasher as _, RandomState};
use std::io::{BufRead as _, BufReader, BufWriter, Lines, Seek as _, Write as _};
use std::sync::Arc;

use anyhow::{Context as _, Result};
use holdshort_policy::clearance::Verdict;
use holdshort_policy::digest::Digest;
use serde::{Deserialize, Serialize};

use super::query::{DECISIONS, Query, unknown_field};
use super::row::{Ending, Row};
use super::warnings::Warnings;
use crate::evidence::Entry;
use crate::evidence::audit::SpillMap;
use crate::evidence::prefix::{Prefix, TimeRange};
use crate::evidence::users::Start;

/// How many rows wait in memory.
const WINDOW: usize = 2048;
/// At least this many of the latest decisions are known, so that a later drop adds no second row.
const RECENT: usize = 16_384;
const TEMPORARY: &str = "cannot write a temporary file; TMPDIR says where";

#[derive(Serialize, Deserialize)]
struct Candidate {
    row: Row,
    clearances: Vec<Digest>,
    /// It was released, and has no ending yet.
    is_open: bool,
}

/// The person behind an allow.
#[derive(Serialize, Deserialize)]
struct Approver {
    operator: Option<Arc<str>>,
    who: Option<Arc<str>>,
}

fn key(kind: &str, name: &str) -> Digest {
    Digest::of_fields([kind.as_bytes(), name.as_bytes()])
}

pub struct Join<'a> {
    query: &'a Query<'a>,
    times: TimeRange,
    /// The requests below are known by a hash of their receipt.
    hasher: RandomState,
    /// The requests that await an outcome, and whether each has a row. Only a crash leaves one here.
    in_flight: HashMap<u64, bool>,
    recent: [HashSet<u64>; 2],
    window: HashMap<u64, Candidate>,
    order: VecDeque<u64>,
    spool: BufWriter<File>,
    /// Approvers by their clearance, late endings by receipt, and users by run.
    joined: SpillMap,
    /// For each log, the record from which decisions name their user. Release 0.1.0 did not.
    names_users_from: HashMap<i64, u64>,
    has_old_users: bool,
    rule_names: BTreeSet<Arc<str>>,
    field_names: BTreeSet<Arc<str>>,
    /// The fields that the condition reads, and that no record has had so far.
    unseen_fields: BTreeSet<&'a str>,
    warnings: Warnings<'a>,
}

impl<'a> Join<'a> {
    pub fn new(query: &'a Query<'a>) -> Result<Self> {
        Ok(Self {
            query,
            times: TimeRange::new(query.filter.since, query.filter.until),
            hasher: RandomState::new(),
            in_flight: HashMap::new(),
            recent: Default::default(),
            window: HashMap::new(),
            order: VecDeque::new(),
            spool: BufWriter::new(tempfile::tempfile().context(TEMPORARY)?),
            joined: SpillMap::default(),
            names_users_from: HashMap::new(),
            has_old_users: false,
            rule_names: BTreeSet::new(),
            field_names: BTreeSet::new(),
            unseen_fields: query.fields(),
            warnings: Warnings::new(query),
        })
    }

    /// Takes the next record of `log`.
    pub async fn add(&mut self, log: i64, text: &str) -> Result<()> {
        self.warnings.see_codes(text);
        if Prefix::of(text).is_some_and(|prefix| self.skips(log, &prefix, text)) {
            return Ok(());
        }
        let entry = Entry::parse_from(log, text).context("a record cannot be read")?;
        match &*entry.event {
            "policy" if entry.text_sha256.is_some() => {
                self.names_users_from.entry(log).or_insert(entry.seq);
            }
            "clearance" => self.add_clearance(&entry).await?,
            "outcome" if self.land(self.id(&entry)) => self.end(&entry).await?,
            event if DECISIONS.contains(&event) && entry.stage.as_deref() != Some("response") => {
                self.add_decision(entry).await?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Deals with the records that need not be parsed, which in a narrow query are most.
    fn skips(&mut self, log: i64, prefix: &Prefix<'_>, text: &str) -> bool {
        match (prefix.event, prefix.receipt.map(|receipt| self.hasher.hash_one(receipt))) {
            ("hold", _) => true,
            ("clearance", _) => {
                let names_person = text.contains(r#""who":"#) || text.contains(r#""operator":"#);
                let may_name_user = self.may_be_old(log) && text.contains(r#""verdict":"start""#);
                !names_person && !may_name_user
            }
            ("outcome", Some(id)) if self.in_flight.get(&id) != Some(&true) => !self.land(id),
            (event, Some(id)) if DECISIONS.contains(&event) && self.times.excludes(prefix) => {
                let (own, fields) = text.split_once(r#","fields":"#).unwrap_or((text, ""));
                let awaits_outcome = matches!(event, "allow" | "release")
                    && own.contains(r#","host":"#)
                    && !own.contains(r#","stage":"response""#);
                // It may be cut much later, within the range, and must not then look unsent.
                match awaits_outcome {
                    true => drop(self.in_flight.insert(id, false)),
                    false => self.remember(id),
                }
                self.unseen_fields.is_empty() || fields.is_empty()
            }
            _ => false,
        }
    }

    /// Kept records come out of order, so an archive's starts may follow a newer policy's record.
    fn may_be_old(&self, log: i64) -> bool {
        self.names_users_from.get(&log).is_none_or(|from| *from > 0)
    }

    fn id(&self, entry: &Entry) -> u64 {
        self.hasher.hash_one(entry.receipt.as_deref().unwrap_or_default())
    }

    fn remember(&mut self, id: u64) {
        let [newer, older] = &mut self.recent;
        if newer.len() >= RECENT {
            older.clear();
            std::mem::swap(newer, older);
        }
        newer.insert(id);
    }

    /// Notes a request's outcome, and returns whether the request has a row.
    fn land(&mut self, id: u64) -> bool {
        self.remember(id);
        self.in_flight.remove(&id) == Some(true)
    }

    async fn add_clearance(&mut self, entry: &Entry) -> Result<()> {
        let is_old = self.names_users_from.get(&entry.log).is_none_or(|from| entry.seq < *from);
        if let (Some(Verdict::Allow), Some(id)) = (entry.verdict, entry.id) {
            // A replica's copy of a clearance has no `who`, but its original has the same id.
            let who = entry.who.as_deref().map(Arc::from);
            let approver = Approver { operator: entry.operator.clone(), who };
            match &approver.operator {
                Some(name) => self.warnings.see("approvers", Some(name)),
                None => self.warnings.see("unverified_approvers", approver.who.as_deref()),
            }
            if approver.operator.is_some() || approver.who.is_some() {
                self.joined.put(id, &approver).await?;
            }
        } else if let Some((run, start)) =
            entry.run.as_ref().filter(|_| is_old).zip(Start::of(entry))
        {
            let inherited = self.old_user(start.parent.as_deref()).await?;
            if let (Some(user), None) = (inherited.or(start.user), self.old_user(Some(run)).await?)
            {
                self.has_old_users = true;
                self.joined.put(key("user", run), &user).await?;
            }
        }
        Ok(())
    }

    async fn old_user(&mut self, run: Option<&str>) -> Result<Option<Arc<str>>> {
        match run.filter(|_| self.has_old_users) {
            Some(run) => self.joined.get(key("user", run)).await,
            None => Ok(None),
        }
    }

    async fn add_decision(&mut self, mut entry: Entry) -> Result<()> {
        for name in entry.fields.keys() {
            self.unseen_fields.remove(&**name);
            self.field_names.insert(name.clone());
        }
        for name in entry.rules.iter().map(|name| &**name).chain(entry.rule.as_deref()) {
            if !self.rule_names.contains(name) {
                self.rule_names.insert(name.into());
            }
        }
        let id = self.id(&entry);
        let is_known =
            self.in_flight.contains_key(&id) || self.recent.iter().any(|it| it.contains(&id));
        if entry.event == "drop" && is_known {
            // A request's outcome says if it was sent. A tool call has none, and was not delivered.
            return if entry.host.is_none() { self.end(&entry).await } else { Ok(()) };
        }
        if entry.user.is_none() {
            entry.user = self.old_user(entry.run.as_deref()).await?;
        }
        let is_open = matches!(&*entry.event, "allow" | "release");
        let awaits_outcome = is_open && entry.host.is_some();
        let clearances = entry.clearances.take().unwrap_or_default();
        let passes_filters = self.query.passes_filters(&entry);
        self.warnings.see_decision(&entry, is_open && passes_filters);
        let row = passes_filters.then(|| Row::of(entry));
        let row = row.filter(|row| !self.query.rules_out(row));
        if awaits_outcome {
            self.in_flight.insert(id, row.is_some());
        } else {
            self.remember(id);
        }
        if let Some(row) = row {
            self.order.push_back(id);
            let twin = self.window.insert(id, Candidate { row, clearances, is_open });
            twin.into_iter().try_for_each(|twin| self.write(&twin))?;
            self.evict(WINDOW)?;
        }
        Ok(())
    }

    async fn end(&mut self, entry: &Entry) -> Result<()> {
        let ending: Ending = serde_json::from_str(&entry.text)?;
        match self.window.get_mut(&self.id(entry)) {
            Some(Candidate { row, is_open: is_open @ true, .. }) => {
                *is_open = false;
                row.end(ending);
            }
            Some(_) => {}
            None => {
                let receipt = entry.receipt.as_deref().unwrap_or_default();
                self.joined.put(key("ending", receipt), &ending).await?;
            }
        }
        Ok(())
    }

    fn evict(&mut self, keep: usize) -> Result<()> {
        while self.order.len() > keep {
            if let Some(oldest) = self.order.pop_front().and_then(|id| self.window.remove(&id)) {
                self.write(&oldest)?;
            }
        }
        Ok(())
    }

    fn write(&mut self, candidate: &Candidate) -> Result<()> {
        serde_json::to_writer(&mut self.spool, candidate).context(TEMPORARY)?;
        self.spool.write_all(b"\n").context(TEMPORARY)
    }

    pub fn finish(mut self) -> Result<Rows<'a>> {
        self.evict(0)?;
        let mut file = self.spool.into_inner().context(TEMPORARY)?;
        file.rewind()?;
        let unknown = self.unseen_fields.iter().map(|name| unknown_field(name, &self.field_names));
        Ok(Rows {
            query: self.query,
            lines: BufReader::new(file).lines(),
            joined: self.joined,
            unknown_fields: unknown.collect(),
            warnings: [self.query.unknown_rules(&self.rule_names), self.warnings.messages()]
                .concat(),
            field_names: self.field_names,
        })
    }
}

/// The rows that a query selects, in the order of their decisions.
pub struct Rows<'a> {
    query: &'a Query<'a>,
    lines: Lines<BufReader<File>>,
    joined: SpillMap,
    /// It has at least the names of the fields that the rows have.
    pub field_names: BTreeSet<Arc<str>>,
    /// A message for each field that the condition reads, and that no record has.
    pub unknown_fields: Vec<String>,
    /// Other reasons why the condition may select too little. Each may also be innocent.
    pub warnings: Vec<String>,
}

impl Rows<'_> {
    pub async fn next(&mut self) -> Result<Option<Row>> {
        for line in &mut self.lines {
            let Candidate { mut row, clearances, is_open } = serde_json::from_str(&line?)?;
            if let Some(receipt) = row.receipt.as_deref().filter(|_| is_open)
                && let Some(ending) = self.joined.get(key("ending", receipt)).await?
            {
                row.end(ending);
            }
            for id in clearances {
                let (names, name) = match self.joined.get(id).await? {
                    Some(Approver { operator: Some(name), .. }) => (&mut row.approvers, name),
                    Some(Approver { who: Some(name), .. }) => (&mut row.unverified_approvers, name),
                    _ => continue,
                };
                if let Err(at) = names.binary_search(&name) {
                    names.insert(at, name);
                }
            }
            if self.query.selects(&row)? {
                return Ok(Some(row));
            }
        }
        Ok(None)
    }
}
