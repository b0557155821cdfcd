//! Reads the index, and what pruning has left behind, from either store.

use anyhow::Result;
use holdshort_policy::digest::Digest;
use sqlx::{query_as, query_scalar};

use super::read::stored;
use super::{IndexKey, Reader};
use crate::database::{Pool, on_connection};

impl Reader {
    /// A reader for each log in the store.
    pub async fn all_logs(&self) -> Result<Vec<Self>> {
        Ok(match self.pool {
            Pool::Sqlite(_) => vec![self.clone()],
            Pool::Postgres(_) => self.logs().await?.into_iter().map(|(_, log)| log).collect(),
        })
    }

    /// Where each group starts that may have such a record, in order.
    pub async fn mentioning(&self, mention: IndexKey<'_>) -> Result<Vec<u64>> {
        let sql = "SELECT first_seq FROM mentions WHERE term = $1 AND log = $2 ORDER BY first_seq";
        let groups: Vec<i64> = on_connection!(&self.pool, |connection| {
            query_scalar(sql).bind(mention.term()).bind(self.log).fetch_all(connection).await?
        })?;
        Ok(groups.into_iter().map(i64::cast_unsigned).collect())
    }

    /// How many records have been pruned, and their checkpoint.
    pub async fn pruned(&self) -> Result<Option<(u64, String)>> {
        let sql = "SELECT size, checkpoint FROM pruned WHERE log = $1";
        let row: Option<(i64, String)> = on_connection!(&self.pool, |connection| {
            query_as(sql).bind(self.log).fetch_optional(connection).await?
        })?;
        Ok(row.map(|(size, checkpoint)| (size.cast_unsigned(), checkpoint)))
    }

    /// The leaf hashes of a block's pruned records.
    pub async fn pruned_leaves(&self, block: u64) -> Result<Vec<Digest>> {
        let sql = "SELECT hashes FROM pruned_leaves WHERE log = $1 AND block = $2";
        let hashes: Option<Vec<u8>> = on_connection!(&self.pool, |connection| {
            query_scalar(sql).bind(self.log).bind(stored(block)).fetch_optional(connection).await?
        })?;
        Ok(hashes.unwrap_or_default().as_chunks().0.iter().copied().map(Digest).collect())
    }

    /// The next page of the records that pruning has kept, from `from` up to `until`.
    pub async fn kept(&self, from: u64, until: u64) -> Result<Vec<(u64, String)>> {
        let sql = "SELECT seq, record FROM kept_records WHERE log = $1 AND seq >= $2 AND seq < $3
                   ORDER BY seq LIMIT 256";
        let rows: Vec<(i64, String)> = on_connection!(&self.pool, |connection| {
            let page = query_as(sql).bind(self.log).bind(stored(from)).bind(stored(until));
            page.fetch_all(connection).await?
        })?;
        Ok(rows.into_iter().map(|(seq, record)| (seq.cast_unsigned(), record)).collect())
    }

    /// The records that pruning has kept under one term, in order.
    pub async fn kept_as(&self, mention: IndexKey<'_>) -> Result<Vec<String>> {
        let sql = "SELECT record FROM kept_records WHERE log = $1 AND term = $2 ORDER BY seq";
        on_connection!(&self.pool, |connection| {
            query_scalar(sql).bind(self.log).bind(mention.term()).fetch_all(connection).await?
        })
    }
}
