//! Finds records, using the index when the filter names something that is indexed.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::SystemTime;

use anyhow::Result;

use super::Entry;
use super::filter::Filter;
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
        let starts = (start..range.end).step_by(PAGE as usize);
        return Ok(starts.map(|from| from..range.end.min(from + PAGE)).collect());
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
    let each = |entry| if filter.matches(&entry) { each(entry) } else { Ok(()) };
    containing(reader, (filter.index_key(), &filter.required_text()), range, each).await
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
    let mut entries = VecDeque::new();
    while let Some(read) = reads.pop_if(|_| entries.len() < limit && budget > 0) {
        let groups = reader.groups(read).await?;
        let found = parse_matching(reader, &groups, &filter.required_text())?.into_iter().rev();
        entries.extend(found.filter(|entry| entry.seq < before && filter.matches(entry)));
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
