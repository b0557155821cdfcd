//! Finds records, by the index where a filter allows it.

use std::collections::VecDeque;
use std::ops::Range;

use anyhow::Result;
use holdshort_policy::digest::Digest;

use super::filter::Filter;
use super::{Entry, Found};
use crate::{IndexKey, Reader, StoredGroup};

/// How many records a search backwards reads at a time.
const STRIDE: u64 = 1024;

/// Calls `each` with the records in `range` that `filter` wants, oldest first.
pub async fn forwards(
    reader: &Reader,
    filter: &Filter,
    range: Range<u64>,
    mut each: impl FnMut(Found) -> Result<()>,
) -> Result<()> {
    let log = reader.log;
    let mut offer = |seq, text: &str| match filter.read(text)? {
        Some(entry) if range.contains(&seq) => each(Found { log, text: text.to_owned(), entry }),
        _ => Ok(()),
    };
    // A short stretch is read as fast as it is looked up.
    let Some(mention) = filter.mention().filter(|_| range.end > range.start + STRIDE) else {
        return reader.scan(range.start, range.end, offer).await;
    };
    for first in reader.mentioning(mention).await? {
        for group in reader.groups(first, first + 1).await? {
            group.lines().try_for_each(|(seq, text)| offer(seq, text))?;
        }
    }
    Ok(())
}

/// What a search backwards through one log found, newest first.
pub struct Page {
    pub log: i64,
    pub found: VecDeque<Found>,
    /// The records before this one have not been read.
    unread: Option<u64>,
}

impl Page {
    /// The `before` with which to search again for all that has not been taken from this page.
    pub fn rest(&self) -> Option<u64> {
        self.found.front().map(|found| found.entry.seq + 1).or(self.unread)
    }
}

/// Takes the newest `limit` records of several logs, merged by their clocks.
pub fn take_latest(pages: &mut [Page], limit: usize) -> Vec<Found> {
    let newest = || {
        let time = |page: &&mut Page| page.found.front().map(|found| found.entry.time);
        pages.iter_mut().max_by_key(time)?.found.pop_front()
    };
    std::iter::from_fn(newest).take(limit).collect()
}

/// The last `limit` wanted records before record `before`. It stops early after `effort` records.
pub async fn backwards(
    reader: &Reader,
    filter: &Filter,
    mut before: u64,
    limit: usize,
    mut effort: u64,
) -> Result<Page> {
    let start = reader.pruned().await?.map_or(0, |(size, _)| size);
    let mut groups = match filter.mention() {
        Some(mention) => Some(reader.mentioning(mention).await?),
        None => None,
    };
    let (log, mut found) = (reader.log, VecDeque::new());
    while before > start && found.len() < limit && effort > 0 {
        let mut texts = Vec::new();
        let from = match groups.as_mut().map(Vec::pop) {
            Some(None) => start,
            Some(Some(first)) if first >= before => continue,
            Some(Some(first)) => {
                let group = reader.groups(first, first + 1).await?;
                let lines = group.iter().flat_map(StoredGroup::lines);
                texts.extend(
                    lines.filter(|(seq, _)| *seq < before).map(|(_, text)| text.to_owned()),
                );
                first
            }
            None => {
                let from = before.saturating_sub(STRIDE).max(start);
                let keep = |_, text: &str| {
                    texts.push(text.to_owned());
                    Ok(())
                };
                reader.scan(from, before, keep).await?;
                from
            }
        };
        effort = effort.saturating_sub(texts.len() as u64);
        before = from;
        for text in texts.into_iter().rev() {
            let Some(entry) = filter.read(&text)? else { continue };
            let seq = entry.seq;
            found.push_back(Found { log, text, entry });
            if found.len() == limit {
                before = seq;
                break;
            }
        }
    }
    Ok(Page { log, found, unread: (before > start).then_some(before) })
}

/// Something that a later record rests on, and that pruning therefore keeps.
#[derive(Clone, Copy)]
pub enum Ground<'a> {
    Policy(Digest),
    Clearance(Digest),
    Start(&'a str),
}

impl<'a> Ground<'a> {
    pub fn mention(self) -> IndexKey<'a> {
        match self {
            Self::Policy(policy) => IndexKey::Policy(policy),
            Self::Clearance(id) => IndexKey::Clearance(id),
            Self::Start(run) => IndexKey::Start(run),
        }
    }

    fn is(self, entry: &Entry) -> bool {
        match self {
            Self::Policy(policy) => entry.event == "policy" && entry.policy == Some(policy),
            Self::Clearance(id) => entry.event == "clearance" && entry.id == Some(id),
            Self::Start(run) => entry.is_start() && entry.run.as_deref() == Some(run),
        }
    }

    /// Its record before record `before`: the last of a policy, and the first of a clearance.
    pub async fn find(self, reader: &Reader, before: u64) -> Result<Option<Found>> {
        let (log, is_policy) = (reader.log, matches!(self, Self::Policy(_)));
        let kind = if is_policy { r#""event":"policy""# } else { r#""event":"clearance""# };
        let pick = |texts: &mut dyn Iterator<Item = &str>| {
            let mut found = texts.filter(|text| text.contains(kind)).filter_map(|text| {
                let entry = Entry::parse(text).ok().filter(|it| it.seq < before && self.is(it))?;
                Some(Found { log, text: text.to_owned(), entry })
            });
            if is_policy { found.last() } else { found.next() }
        };
        let kept = reader.kept_as(self.mention()).await?;
        let kept = pick(&mut kept.iter().map(String::as_str));
        let mut groups = reader.mentioning(self.mention()).await?;
        if is_policy {
            groups.reverse();
        } else if kept.is_some() {
            return Ok(kept);
        }
        for first in groups.into_iter().filter(|first| *first < before) {
            let group = reader.groups(first, first + 1).await?;
            let found = pick(&mut group.iter().flat_map(StoredGroup::lines).map(|(_, text)| text));
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(kept)
    }
}
