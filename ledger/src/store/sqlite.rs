//! The SQLite store, which writes a whole commit with one statement.
//!
//! sqlx runs SQLite on a thread of its own, and each statement costs more in waking that thread and
//! ours than in work. A trigger spreads one row over the tables.

use std::path::Path;

use anyhow::Result;
use holdshort_policy::clearance::Clearance;
use holdshort_policy::gate::{Change, Subject};
use sqlx::{SqliteConnection, query, raw_sql};

use crate::compression::compress;
use crate::database::{self, bigint};
use crate::sealed::{SAVE_POLICY_TEXT, Sealed};

pub const SCHEMA: &str = include_str!("../migrations/sqlite-1.sql");
const MIGRATIONS: &[&str] = &[
    SCHEMA,
    include_str!("../migrations/sqlite-2.sql"),
    include_str!("../migrations/sqlite-3.sql"),
    include_str!("../migrations/sqlite-4.sql"),
    include_str!("../migrations/sqlite-5.sql"),
];

/// This view lasts only as long as the connection, so it is not part of the file's format.
const ROUNDS: &str = "
    PRAGMA temp_store = MEMORY;
    CREATE TEMP VIEW rounds (first_seq, records, compressed, checkpoint, terms, nodes, clearances) AS
        SELECT 0, 0, 0, 0, 0, 0, 0;
    CREATE TEMP TRIGGER write_round INSTEAD OF INSERT ON rounds BEGIN
        INSERT INTO record_groups VALUES (new.first_seq, new.records, new.checkpoint, new.compressed);
        INSERT INTO mentions SELECT value, new.first_seq FROM json_each(new.terms);
        INSERT INTO tree_nodes
            SELECT value ->> 0, value ->> 1, unhex(value ->> 2) FROM json_each(new.nodes);
        INSERT INTO clearances
            SELECT value ->> 0, unhex(value ->> 1), value ->> 2, value ->> 3, NULL, 0, NULL
            FROM json_each(new.clearances) WHERE true ON CONFLICT DO NOTHING;
    END";

pub(super) async fn open(path: &Path) -> Result<SqliteConnection> {
    let mut connection = database::open_for_writing(path, MIGRATIONS).await?;
    // Commits rewrite the same pages of the indexes, and a longer log moves each to the file less often.
    raw_sql("PRAGMA wal_autocheckpoint = 3900").execute(&mut connection).await?;
    raw_sql(ROUNDS).execute(&mut connection).await?;
    Ok(connection)
}

/// Returns the clearances in `changes`, if it has no other kind of change.
pub(crate) fn only_clearances<'a>(changes: &[&'a Change]) -> Option<Vec<&'a Clearance>> {
    let clearance = |change: &&'a Change| match change {
        Change::Clearance(clearance, _) => Some(&**clearance),
        _ => None,
    };
    changes.iter().map(clearance).collect()
}

/// Writes a group. Outside a transaction, the statement commits by itself.
pub(crate) async fn append(
    connection: &mut SqliteConnection,
    group: &Sealed,
    clearances: &[&Clearance],
) -> Result<()> {
    // If the group then fails, a text that no record names does no harm.
    for (digest, text) in &group.policy_texts {
        let save = query(SAVE_POLICY_TEXT).bind(digest.0.as_slice()).bind(text.as_bytes());
        save.execute(&mut *connection).await?;
    }
    let nodes = group.nodes.iter().map(|(subtree, hash)| (subtree.level, subtree.position, hash));
    let clearances = clearances.iter().map(|it| {
        let subject = Subject::of(&it.scope).to_string();
        Ok((subject, it.id, serde_json::to_string(it)?, it.forgettable_at()))
    });
    let compressed = compress(&group.records);
    query("INSERT INTO rounds VALUES (?, ?, ?, ?, ?, ?, ?)")
        .bind(bigint(group.first_seq))
        .bind(if compressed.is_some() { "" } else { &group.records })
        .bind(compressed)
        .bind(&group.checkpoint)
        .bind(serde_json::to_string(&group.terms)?)
        .bind(serde_json::to_string(&nodes.collect::<Vec<_>>())?)
        .bind(serde_json::to_string(&clearances.collect::<Result<Vec<_>>>()?)?)
        .execute(connection)
        .await?;
    Ok(())
}
