//! Finds records, using the index when the filter names something that is indexed.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::Result;

use super::Entry;
use super::filter::Filter;
use super::prefix::{Prefix, TimeRange};
use super::users::{Start, Users};
use crate::reader::{PAGE, StoredGroup};
use crate::{IndexKey, Reader};

/// How many unwanted records it is worth reading to save a query.
const NEARBY: u64 = 32;

/// Plans the reads that find the records of `range` under `key`, or all of them if there is no
/// key. Each read is a range to pass to [`Reader::groups`], and they are in order.
async fn plan(
    reader: &Reader,
    key: Option<IndexKey<'_>>,
    range: Range<u64>,
) -> Result<Vec<Range<u64>>> {
    let start = reader.group_start(range.start).await?.max(reader.archived().await?.0);
    let Some(key) = key else {
        let end = range.end.min(reader.size().await?);
        let starts = (start..end).step_by(PAGE as usize);
        return Ok(starts.map(|from| from..end.min(from + PAGE)).collect());
    };
    // Groups that lie close together are read in one query.
    let mut reads = Vec::<Range<u64>>::new();
    for first in reader.indexed_groups(key, start..range.end).await? {
        let first = first.cast_unsigned();
        match reads.last_mut() {
            Some(last) if first < last.end + NEARBY && first < last.start + PAGE => {
                last.end = first + 1
            }
            _ => reads.push(first..first + 1),
        }
    }
    Ok(reads)
}

/// Returns the time up to which a log's records are archived, unless `filter` starts after it.
pub async fn archived_until(reader: &Reader, filter: &Filter) -> Result<Option<SystemTime>> {
    let (size @ 1.., _) = reader.archived().await? else { return Ok(None) };
    let groups = reader.groups(size..size + 1).await?;
    let first = groups.iter().flat_map(StoredGroup::lines).next();
    let time = first.map(|(_, text)| Entry::parse(text)).transpose()?.map(|entry| entry.time);
    Ok(time.filter(|time| filter.since.is_none_or(|since| since < *time)))
}

/// Parses the records in `groups` that contain `text`, which rules most out without parsing them.
fn parse_matching(reader: &Reader, groups: &[StoredGroup], text: &str) -> Result<Vec<Entry>> {
    let lines = groups.iter().flat_map(StoredGroup::lines).filter(|(_, line)| line.contains(text));
    lines.map(|(_, line)| Entry::parse_from(reader.log, line)).collect()
}

/// Gives the user for whom `run` acts, and looks up the starts that `users` does not have yet.
pub(super) async fn user_of(
    reader: &Reader,
    users: &mut Users,
    run: &Arc<str>,
) -> Result<Option<Arc<str>>> {
    loop {
        let missing = match users.of(run) {
            Ok(user) => return Ok(user),
            Err(missing) => missing,
        };
        let start = dependency(reader, IndexKey::Start(&missing), u64::MAX).await?;
        users.insert(missing, start.as_ref().and_then(Start::of).unwrap_or_default());
    }
}

/// Parses the records in `groups` that match `filter`.
async fn select(
    reader: &Reader,
    groups: &[StoredGroup],
    filter: &Filter,
    users: &mut Users,
) -> Result<Vec<Entry>> {
    let (text, times) = (filter.required_text(), TimeRange::new(filter.since, filter.until));
    let may_match = |line: &&str| {
        line.contains(&text) && !Prefix::of(line).is_some_and(|it| times.excludes(&it))
    };
    let lines = groups.iter().flat_map(StoredGroup::lines).map(|(_, line)| line).filter(may_match);
    let mut entries =
        lines.map(|line| Entry::parse_from(reader.log, line)).collect::<Result<Vec<_>>>()?;
    if filter.user.is_some() {
        users.learn(&entries);
        for entry in
            entries.iter_mut().filter(|it| it.user.is_none() && filter.matches_for_any_user(it))
        {
            if let Some(run) = &entry.run {
                entry.user = user_of(reader, users, run).await?;
            }
        }
    }
    entries.retain(|entry| filter.matches(entry));
    Ok(entries)
}

/// Calls `each` with the records in `range` that are under `key` and contain `text`, in order.
pub(super) async fn containing(
    reader: &Reader,
    (key, text): (Option<IndexKey<'_>>, &str),
    range: Range<u64>,
    mut each: impl FnMut(Entry) -> Result<()>,
) -> Result<()> {
    for read in plan(reader, key, range.clone()).await? {
        let entries = parse_matching(reader, &reader.groups(read).await?, text)?;
        entries.into_iter().filter(|it| range.contains(&it.seq)).try_for_each(&mut each)?;
    }
    Ok(())
}

/// Calls `each` with the records in `range` that match `filter`, oldest first.
pub async fn forwards(
    reader: &Reader,
    filter: &Filter,
    range: Range<u64>,
    mut each: impl FnMut(Entry) -> Result<()>,
) -> Result<()> {
    let mut users = Users::default();
    for read in plan(reader, filter.index_key(), range.clone()).await? {
        let entries = select(reader, &reader.groups(read).await?, filter, &mut users).await?;
        entries.into_iter().filter(|it| range.contains(&it.seq)).try_for_each(&mut each)?;
    }
    Ok(())
}

/// The matches that a backward search of one log found, newest first.
pub struct Matches {
    pub log: i64,
    pub entries: VecDeque<Entry>,
    /// The records before this one have not been searched.
    unsearched: Option<u64>,
}

impl Matches {
    /// The `before` for the next search, if it could find more than has been taken from this one.
    pub fn resume_before(&self) -> Option<u64> {
        self.entries.front().map(|entry| entry.seq + 1).or(self.unsearched)
    }
}

/// Takes the newest `limit` records of several logs, merged by their clocks.
pub fn take_latest(logs: &mut [Matches], limit: usize) -> Vec<Entry> {
    let time = |log: &&mut Matches| log.entries.front().map(|entry| entry.time);
    let newest = || logs.iter_mut().max_by_key(time)?.entries.pop_front();
    std::iter::from_fn(newest).take(limit).collect()
}

/// Finds the last `limit` matches before record `before`. It gives up after about `budget` records.
pub async fn backwards(
    reader: &Reader,
    filter: &Filter,
    mut before: u64,
    limit: usize,
    mut budget: usize,
) -> Result<Matches> {
    let mut reads = plan(reader, filter.index_key(), 0..before).await?;
    let (mut entries, mut users) = (VecDeque::new(), Users::default());
    while let Some(read) = reads.pop_if(|_| entries.len() < limit && budget > 0) {
        let groups = reader.groups(read).await?;
        let found = select(reader, &groups, filter, &mut users).await?.into_iter().rev();
        entries.extend(found.filter(|entry| entry.seq < before));
        budget = budget.saturating_sub(groups.iter().flat_map(StoredGroup::lines).count());
        before = groups.first().map_or(before, StoredGroup::start);
    }
    Ok(Matches { log: reader.log, entries, unsearched: reads.last().map(|_| before) })
}

/// Finds the policy, clearance or start that `key` names, as of record `before`, even if it has
/// been archived. A policy's latest record counts, and a clearance's first.
pub async fn dependency(reader: &Reader, key: IndexKey<'_>, before: u64) -> Result<Option<Entry>> {
    let is_policy = matches!(key, IndexKey::Policy(_));
    let kind = if is_policy { r#""event":"policy""# } else { r#""event":"clearance""# };
    let pick = |entries: Vec<Entry>| {
        let mut found = entries.into_iter().filter(|it| it.seq < before && it.is_named_by(key));
        if is_policy { found.next_back() } else { found.next() }
    };
    let kept = pick(kept(reader, key).await?);
    let mut reads = plan(reader, Some(key), 0..before).await?;
    if is_policy {
        reads.reverse();
    } else if kept.is_some() {
        return Ok(kept);
    }
    for read in reads {
        if let Some(found) = pick(parse_matching(reader, &reader.groups(read).await?, kind)?) {
            return Ok(Some(found));
        }
    }
    Ok(kept)
}

pub(super) async fn kept(reader: &Reader, key: IndexKey<'_>) -> Result<Vec<Entry>> {
    reader.kept_under(key).await?.iter().map(|text| Entry::parse_from(reader.log, text)).collect()
}
