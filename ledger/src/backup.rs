//! Copies a SQLite file while its sidecar runs, and makes a store that was restored safe to use.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use holdshort_policy::gate::{Change, Halt};
use holdshort_policy::time::Timestamp;
use sqlx::{ConnectOptions as _, Connection as _};

use crate::Ledger;
use crate::database::{self, first_column, statement};
use crate::fields::Attribution;
use crate::prune::Pruner;
use crate::reader::Reader;
use crate::record::Event;

/// Writes all that was committed at one moment to a new file. The writer does not wait for it.
pub async fn copy_database(source: &Path, target: &Path) -> Result<()> {
    let copy = async {
        let target = std::path::absolute(target)?;
        let target = target.to_str().context("the path of the copy is not UTF-8")?;
        let mut connection = database::file_options(source).read_only(true).connect().await?;
        statement!(query, "VACUUM INTO $1", target).execute(&mut connection).await?;
        anyhow::Ok(connection.close().await?)
    };
    copy.await.map_err(database::cause).with_context(|| format!("cannot copy {}", source.display()))
}

impl Ledger {
    /// Halts everything, and revokes every allow that was issued before `time`. The store cannot
    /// know which of them were spent, or overruled by a deny, after its backup was made.
    ///
    /// Each step can be repeated, so a restore that was interrupted can be run again.
    pub async fn mark_restored(&self, time: Timestamp, by: Attribution) -> Result<()> {
        let own = Pruner::new(&self.0.location, self.log());
        if self.is_shared() {
            // A replica that is still running has the revoked allows in its cache.
            let fence = "UPDATE logs SET writer = 0 WHERE id <> $1 RETURNING id";
            let _: Vec<i64> = first_column!(own, fence, self.log());
            // A question that was open at the backup may have been answered, and acted on, since.
            let discard = "DELETE FROM questions WHERE id IN (SELECT id FROM questions LIMIT 500)
                           RETURNING version";
            loop {
                let discarded: Vec<i64> = first_column!(own, discard);
                if discarded.is_empty() {
                    break;
                }
            }
        }
        let halt = Halt { agent: None, who: by.who.clone(), why: by.why.clone(), since: time };
        let commit = {
            let mut batch = self.batch();
            batch.record(Event::Halt { agent: None, by });
            batch.save(Change::Halt { agent: None, halt: Some(Arc::new(halt)) });
            batch.commit()
        };
        commit.done().await.context("the halt cannot be written")?;

        let save = "INSERT INTO last_restore VALUES (0, $1)
                    ON CONFLICT (id) DO UPDATE SET time = $1 RETURNING time";
        let _: Vec<i64> = first_column!(own, save, time.0);
        for Reader { log, .. } in self.reader().all_logs().await? {
            let pruner = Pruner { log, pool: own.pool.clone() };
            pruner.delete_expired_allows(Timestamp(i64::MAX)).await?;
        }
        Ok(())
    }
}

impl Reader {
    /// When the store was last restored from a backup.
    pub async fn last_restore(&self) -> Result<Option<Timestamp>> {
        Ok(first_column!(self, "SELECT time FROM last_restore").pop().map(Timestamp))
    }
}
