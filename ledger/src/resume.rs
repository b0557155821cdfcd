//! Opens a store, and checks that it still has all that it had before the writer signs any more.

use anyhow::{Context as _, Result, anyhow, ensure};

use crate::checkpoint::{Checkpoint, LedgerKey};
use crate::database::{self, Location};
use crate::evidence::Entry;
use crate::head::Head;
use crate::merkle::Tree;
use crate::proof::Prover;
use crate::reader::Reader;
use crate::store::Store;

/// How to go on once a ledger has been lost or damaged.
pub const RESTORE_OR_START_ANEW: &str = "Restore the ledger and its state folder from a backup. \
    Or, to start anew and forget every deny and idempotency key, give a new --state, or move \
    ledger.*, answers.db* and questions.db* out of this one";

pub struct Resumed {
    pub store: Store,
    pub tree: Tree,
    pub last_record: Option<Entry>,
}

pub async fn resume(location: &Location, key: &LedgerKey, head: Option<&Head>) -> Result<Resumed> {
    let is_new = head.is_some_and(|head| head.checkpoint.size == 0);
    let damaged = |error| anyhow!("{error:#}. {RESTORE_OR_START_ANEW}");
    let advise_if_corrupt = |error: anyhow::Error| {
        let text = format!("{error:#}");
        let signs = ["malformed", "not a database", "is damaged"];
        if signs.iter().any(|sign| text.contains(sign)) { damaged(error) } else { error }
    };
    let store = match location {
        Location::File(path) => {
            // This comes first, as SQLite would make an empty file into a new database.
            let has_content = path.metadata().is_ok_and(|metadata| metadata.len() > 0);
            ensure!(has_content || is_new, damaged(anyhow!("{} is empty", path.display())));
            database::check_length(path).map_err(damaged)?;
            Store::open(location, key, is_new).await.map_err(advise_if_corrupt)?
        }
        Location::Postgres(_) => Store::open(location, key, is_new).await?,
    };
    let reader = Reader::new(location, store.log());
    let last = reader.last_group().await.context("cannot read the ledger");
    let last = last.map_err(advise_if_corrupt)?;
    let rebuild = async {
        let Some(last) = last else {
            ensure!(is_new, "it has no records, though this state folder has been used before");
            return Ok((Tree::default(), None));
        };
        let signed = key.open(&last.checkpoint)?;
        let peaks = Prover::new(&reader, signed.size).subtrees(0..signed.size).await?;
        let tree = Tree::resume(signed.size, peaks);
        let matches = last.end() == signed.size && Checkpoint::from(&tree) == signed;
        ensure!(matches, "its last records do not match its checkpoint");
        Ok((tree, last.lines().last().map(|(_, text)| Entry::parse(text)).transpose()?))
    };
    let rebuilt = rebuild.await.context("the ledger is damaged, or ledger.key is not its key");
    let (tree, last_record) = rebuilt.map_err(damaged)?;
    head.map(|head| head.check((&tree).into())).transpose().map_err(damaged)?;
    Ok(Resumed { store, tree, last_record })
}
