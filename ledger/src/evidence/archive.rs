//! Retention: old records are written to a file, and deleted once that file has verified.
//!
//! The gate's state loses only its expired allows. The tree's nodes stay, and so do the records that
//! later ones may depend on, with the leaves that prove them.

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
use super::audit::{self, RECORDING_DELAY, RecordSource, Trust};
use super::export::Export;
use crate::database::{Location, bigint};
use crate::merkle::BLOCK;
use crate::proof::Prover;
use crate::prune::Pruner;
use crate::reader::{KeptRecord, StoredGroup};
use crate::{IndexKey, LedgerKey, Reader};

/// Moves the records from before `time` to a new file, and returns their numbers.
pub async fn move_out(
    location: &Location,
    reader: &Reader,
    keys: Vec<LedgerKey>,
    time: SystemTime,
    path: &Path,
) -> Result<Range<u64>> {
    ensure!(!path.exists(), "{} already exists, and was left as it is", path.display());
    let pruner = Pruner::new(location, reader.log);
    let (start, _) = reader.archived().await?;
    let Some((last, ended)) = last_group_before(reader, start, time).await? else {
        // An earlier run may have been stopped before it had deleted everything.
        pruner.delete_before(start).await?;
        return Ok(start..start);
    };
    let folder = path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
    let context = || format!("cannot write {}", path.display());
    let file = NamedTempFile::new_in(folder).with_context(context)?;
    let export = Export::until(reader, last.end()).await?;
    export.write(&mut BufWriter::new(file.as_file())).await.with_context(context)?;
    file.as_file().sync_all().with_context(context)?;
    // Release 0.1.0 could leave a handoff unjudged, which must not block retention for ever.
    let mut trust = Trust::new(keys);
    (trust.partial, trust.ignore_handoffs) = (true, true);
    let verified = audit::run(vec![RecordSource::file(file.path())?], &trust).await;
    verified.context("the records do not verify, so they were left where they are")?;
    let ended = Timestamp::from(ended);
    keep_dependencies(reader, &pruner, start..last.end(), ended).await?;

    // A crash before `move_start` leaves the ledger whole. After it, the records are in the file.
    file.persist_noclobber(path).with_context(context)?;
    File::open(folder).and_then(|folder| folder.sync_all()).with_context(context)?;
    pruner.move_start(start, last.end(), &last.checkpoint).await?;
    pruner.delete_kept(ended, last.end()).await?;
    pruner.delete_before(last.end()).await?;
    pruner.delete_expired_allows(ended).await?;
    Ok(start..last.end())
}

/// Finds the last group that ended before `time`, and its end. The log's last group always stays.
async fn last_group_before(
    reader: &Reader,
    start: u64,
    time: SystemTime,
) -> Result<Option<(StoredGroup, SystemTime)>> {
    let until = reader.last_group().await?.map_or(0, |last| last.start());
    let (mut found, mut next) = (None, start);
    loop {
        let groups = reader.groups(next..until).await?;
        if groups.is_empty() {
            return Ok(found);
        }
        for group in groups {
            let (_, last) = group.lines().last().context("a group has no records")?;
            let ended = Entry::parse(last)?.time;
            if ended >= time {
                return Ok(found);
            }
            next = group.start() + 1;
            found = Some((group, ended));
        }
    }
}

/// Keeps each policy and deny, each allow that has not expired, and the starts of unfinished runs.
async fn keep_dependencies(
    reader: &Reader,
    pruner: &Pruner,
    range: Range<u64>,
    now: Timestamp,
) -> Result<()> {
    let prover = Prover::new(reader, range.end);
    for block in range.start / BLOCK..range.end.div_ceil(BLOCK) {
        let (mut kept, mut ended) = (Vec::new(), Vec::new());
        let select = |seq, text: &str| {
            let entry = Entry::parse(text)?;
            let start = IndexKey::Start(entry.run.as_deref().unwrap_or_default());
            let key = match (entry.verdict, entry.id, entry.policy) {
                (Some(Verdict::Start | Verdict::End), ..) => start,
                (Some(_), Some(id), _) => IndexKey::Clearance(id),
                (_, _, Some(policy)) if entry.event == "policy" => IndexKey::Policy(policy),
                _ => return Ok(()),
            };
            let (term, needed_until) = (key.term(), allow_needed_until(&entry));
            if entry.verdict == Some(Verdict::End) {
                ended.push(term);
            } else if needed_until.is_none_or(|until| until > now.0) {
                kept.push(KeptRecord { seq: bigint(seq), term, record: entry.text, needed_until });
            }
            Ok(())
        };
        let (first, next) = (block * BLOCK, (block + 1) * BLOCK);
        reader.scan(range.start.max(first), range.end.min(next), select).await?;
        pruner.keep(block, &prover.leaves(block).await?, &kept, (&ended, now)).await?;
    }
    Ok(())
}

fn allow_needed_until(entry: &Entry) -> Option<i64> {
    let token = entry.token.as_deref().filter(|_| entry.verdict == Some(Verdict::Allow))?;
    let expires = Timestamp::from_seconds(unverified_claims(token)?.exp.as_f64()?);
    Some((expires + LEEWAY + RECORDING_DELAY).0)
}
