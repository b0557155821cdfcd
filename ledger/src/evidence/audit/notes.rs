//! What an audit must remember, in memory of a fixed size. The rest goes to a temporary database.

use std::collections::HashMap;

use anyhow::{Context as _, Result};
use holdshort_policy::digest::Digest;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions as _, SqliteConnection, query, query_scalar};

const MEMORY_BYTES: usize = 4 << 20;
/// About what one entry of the map takes, beside its text.
const OVERHEAD: usize = 96;
const FILTER_BYTES: usize = 16 << 20;

pub struct Notes {
    recent: HashMap<Digest, String>,
    bytes: usize,
    limit: usize,
    disk: Option<SqliteConnection>,
    /// A bit is set for each key on disk, so that asking for a note that was never made is free.
    filter: Vec<u8>,
}

fn place(Digest([a, b, c, d, bit, ..]): Digest) -> (usize, u8) {
    (u32::from_be_bytes([a, b, c, d]) as usize % FILTER_BYTES, 1 << (bit % 8))
}

impl Default for Notes {
    fn default() -> Self {
        Self { recent: HashMap::new(), bytes: 0, limit: MEMORY_BYTES, disk: None, filter: vec![] }
    }
}

impl Notes {
    pub async fn get<T: DeserializeOwned>(&mut self, key: Digest) -> Result<Option<T>> {
        if let Some(note) = self.recent.get(&key) {
            return Ok(Some(serde_json::from_str(note)?));
        }
        let (byte, bit) = place(key);
        let may_be_there = self.filter.get(byte).is_some_and(|byte| byte & bit != 0);
        let Some(disk) = self.disk.as_mut().filter(|_| may_be_there) else { return Ok(None) };
        let note = query_scalar("SELECT note FROM notes WHERE key = ?").bind(key.to_string());
        let note: Option<String> = note.fetch_optional(disk).await?;
        Ok(note.as_deref().map(serde_json::from_str).transpose()?)
    }

    pub async fn put(&mut self, key: Digest, note: &impl Serialize) -> Result<()> {
        let note = serde_json::to_string(note)?;
        self.bytes += note.len() + OVERHEAD;
        self.recent.insert(key, note);
        if self.bytes > self.limit {
            self.spill().await.context("cannot write a temporary file; TMPDIR says where")?;
        }
        Ok(())
    }

    async fn spill(&mut self) -> Result<()> {
        let disk = match &mut self.disk {
            Some(disk) => disk,
            None => {
                // With no name, SQLite makes a private file that goes when the process does.
                let options = SqliteConnectOptions::new().filename("").disable_statement_logging();
                let mut disk = options.connect().await?;
                let sql = "CREATE TABLE notes (key TEXT UNIQUE, note TEXT)";
                query(sql).execute(&mut disk).await?;
                self.filter = vec![0; FILTER_BYTES];
                self.disk.insert(disk)
            }
        };
        let sql = "INSERT OR REPLACE INTO notes SELECT key, value FROM json_each(?) ORDER BY key";
        query(sql).bind(serde_json::to_string(&self.recent)?).execute(disk).await?;
        for (byte, bit) in self.recent.drain().map(|(key, _)| place(key)) {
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
    async fn the_latest_note_is_found_in_memory_or_on_disk() {
        let mut notes = Notes { limit: 1000, ..Notes::default() };
        let key = |number: u32| Digest::of(number.to_be_bytes());
        for number in 0..200 {
            notes.put(key(number % 150), &[number]).await.unwrap();
            assert!(notes.recent.len() <= 10);
        }
        for number in 50..200 {
            assert_eq!(notes.get(key(number % 150)).await.unwrap(), Some([number]));
        }
        assert_eq!(notes.get::<[u32; 1]>(key(150)).await.unwrap(), None);
    }
}
