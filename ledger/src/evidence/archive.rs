//! Retention: old records go to a file, and leave the store once that file has verified.
//!
//! The gate's state is in tables of its own, which are not touched. The tree's nodes stay, and so do
//! the records that later ones may rest on, with the leaves that prove them.

use std::fs::File;
use std::io::BufWriter;
use std::ops::Range;
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context as _, Result, ensure};
use holdshort_policy::clearance::{LEEWAY, Verdict, unverified_claims};
use holdshort_policy::time::Timestamp;
use tempfile::NamedTempFile;

use super::Entry;
use super::audit::{self, RECORDING_DELAY, Source, Trust};
use super::export::Lines;
use super::search::Ground;
use crate::merkle::BLOCK;
use crate::{Kept, Pruner, Reader, StoredGroup, proof};

/// Moves the records from before `time` to a new file, and returns their numbers.
pub async fn move_out(
    reader: &Reader,
    pruner: &Pruner,
    trust: &Trust,
    time: SystemTime,
    path: &Path,
) -> Result<Range<u64>> {
    ensure!(!path.exists(), "{} already exists, and was left as it is", path.display());
    let start = reader.pruned().await?.map_or(0, |(size, _)| size);
    let Some((last, ended)) = last_group_before(reader, start, time).await? else {
        // An earlier run may have been stopped before it had deleted everything.
        pruner.delete_before(start).await?;
        return Ok(start..start);
    };
    let folder = path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
    let context = || format!("cannot write {}", path.display());
    let file = write(reader, last.end(), folder).await.with_context(context)?;
    let verified = audit::run(vec![Source::file(file.path())?], trust).await;
    verified.context("the records do not verify, so they were left where they are")?;
    let ended = Timestamp::from(ended);
    keep(reader, pruner, start..last.end(), ended).await?;

    // A crash up to `mark` leaves the ledger whole. After it, the records are in the file.
    file.persist_noclobber(path).with_context(context)?;
    File::open(folder).and_then(|folder| folder.sync_all()).with_context(context)?;
    pruner.mark(start, last.end(), &last.checkpoint).await?;
    pruner.forget_kept(ended, last.end()).await?;
    pruner.delete_before(last.end()).await?;
    Ok(start..last.end())
}

/// The last group that ended before `time`, and when. The log's last group always stays.
async fn last_group_before(
    reader: &Reader,
    start: u64,
    time: SystemTime,
) -> Result<Option<(StoredGroup, SystemTime)>> {
    let until = reader.last_group().await?.map_or(0, |last| last.first_seq);
    let (mut found, mut next) = (None, start);
    loop {
        let groups = reader.groups(next, until).await?;
        if groups.is_empty() {
            return Ok(found);
        }
        for group in groups {
            let (_, last) = group.lines().last().context("a group has no records")?;
            let ended = Entry::parse(last)?.time;
            if ended >= time {
                return Ok(found);
            }
            next = group.first_seq + 1;
            found = Some((group, ended));
        }
    }
}

async fn write(reader: &Reader, end: u64, folder: &Path) -> Result<NamedTempFile> {
    let file = NamedTempFile::new_in(folder)?;
    Lines::until(reader, end).await?.write(reader, &mut BufWriter::new(file.as_file())).await?;
    file.as_file().sync_all()?;
    Ok(file)
}

/// Sets aside each policy and deny, each allow that is still good, and the starts of runs.
async fn keep(reader: &Reader, pruner: &Pruner, range: Range<u64>, ended: Timestamp) -> Result<()> {
    for block in range.start / BLOCK..range.end.div_ceil(BLOCK) {
        let mut grounds = Vec::new();
        let select = |_, text: &str| {
            let entry = Entry::parse(text)?;
            if matches!(&*entry.event, "policy" | "clearance") {
                grounds.push((entry, text.to_owned()));
            }
            Ok(())
        };
        let until = range.end.min((block + 1) * BLOCK);
        reader.scan(range.start.max(block * BLOCK), until, select).await?;

        let (mut kept, mut retired) = (Vec::new(), Vec::new());
        for (entry, text) in grounds {
            let start = Ground::Start(entry.run.as_deref().unwrap_or_default());
            let by_id = entry.id.map(Ground::Clearance).or(entry.policy.map(Ground::Policy));
            let by_id = by_id.with_context(|| format!("{} is incomplete", entry.name()))?;
            let (ground, needed_until) = match entry.verdict {
                Some(Verdict::Start) => (start, None),
                Some(Verdict::Allow) => {
                    let claims = entry.token.as_deref().and_then(unverified_claims);
                    let expires = claims.and_then(|claims| claims.exp.as_f64());
                    (
                        by_id,
                        expires.map(|exp| Timestamp::from_seconds(exp) + LEEWAY + RECORDING_DELAY),
                    )
                }
                Some(Verdict::End) => {
                    retired.push((start.mention().term(), ended));
                    continue;
                }
                Some(Verdict::Deny) | None => (by_id, None),
            };
            if needed_until.is_none_or(|until| until > ended) {
                let (seq, term) = (entry.seq, ground.mention().term());
                kept.push(Kept { seq, term, record: text, needed_until });
            }
        }
        let leaves = proof::leaves(reader, block, until).await?;
        pruner.set_aside(block, &leaves, &kept, &retired).await?;
    }
    Ok(())
}
