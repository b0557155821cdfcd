//! A map that uses a fixed amount of memory, and spills the rest to a temporary database.

use std::collections::HashMap;

use anyhow::{Context as _, Result};
use holdshort_policy::digest::Digest;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions as _, SqliteConnection, query, query_scalar};

const MEMORY_BYTES: usize = 4 << 20;
/// Roughly what one entry takes in memory, apart from its text.
const OVERHEAD: usize = 96;
const FILTER_BYTES: usize = 16 << 20;

#[derive(Default)]
pub struct SpillMap {
    recent: HashMap<Digest, String>,
    bytes: usize,
    disk: Option<SqliteConnection>,
    /// A Bloom filter of the keys on disk, which saves a query for most missing keys.
    filter: Vec<u8>,
}

fn filter_bit(Digest([a, b, c, d, bit, ..]): Digest) -> (usize, u8) {
    (u32::from_be_bytes([a, b, c, d]) as usize % FILTER_BYTES, 1 << (bit % 8))
}

impl SpillMap {
    pub async fn get<T: DeserializeOwned>(&mut self, key: Digest) -> Result<Option<T>> {
        if let Some(value) = self.recent.get(&key) {
            return Ok(Some(serde_json::from_str(value)?));
        }
        let (byte, bit) = filter_bit(key);
        let may_be_there = self.filter.get(byte).is_some_and(|byte| byte & bit != 0);
        let Some(disk) = self.disk.as_mut().filter(|_| may_be_there) else { return Ok(None) };
        let value = query_scalar("SELECT value FROM entries WHERE key = ?").bind(key.to_string());
        let value: Option<String> = value.fetch_optional(disk).await?;
        Ok(value.as_deref().map(serde_json::from_str).transpose()?)
    }

    pub async fn put(&mut self, key: Digest, value: &impl Serialize) -> Result<()> {
        let value = serde_json::to_string(value)?;
        self.bytes += value.len() + OVERHEAD;
        self.recent.insert(key, value);
        if self.bytes > MEMORY_BYTES {
            self.spill().await.context("cannot write a temporary file; TMPDIR says where")?;
        }
        Ok(())
    }

    async fn spill(&mut self) -> Result<()> {
        let disk = match &mut self.disk {
            Some(disk) => disk,
            None => {
                // With no name, SQLite makes a private file that is deleted on exit.
                let options = SqliteConnectOptions::new().filename("").disable_statement_logging();
                let mut disk = options.connect().await?;
                let sql = "CREATE TABLE entries (key TEXT UNIQUE, value TEXT)";
                query(sql).execute(&mut disk).await?;
                self.filter = vec![0; FILTER_BYTES];
                self.disk.insert(disk)
            }
        };
        let sql = "INSERT OR REPLACE INTO entries SELECT key, value FROM json_each(?) ORDER BY key";
        query(sql).bind(serde_json::to_string(&self.recent)?).execute(disk).await?;
        for (byte, bit) in self.recent.drain().map(|(key, _)| filter_bit(key)) {
            if let Some(byte) = self.filter.get_mut(byte) {
                *byte |= bit;
            }
        }
        self.bytes = 0;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn the_latest_value_is_found_in_memory_or_on_disk() {
        let mut map = SpillMap::default();
        let key = |number: u32| Digest::of(number.to_be_bytes());
        for number in 0..200 {
            map.bytes += MEMORY_BYTES / 10;
            map.put(key(number % 150), &[number]).await.unwrap();
            assert!(map.recent.len() <= 10);
        }
        for number in 50..200 {
            assert_eq!(map.get(key(number % 150)).await.unwrap(), Some([number]));
        }
        assert_eq!(map.get::<[u32; 1]>(key(150)).await.unwrap(), None);
    }
}
