//! Reads the gate's state: what the store has on a subject.

use std::sync::Arc;

use anyhow::{Context as _, Result, bail};
use holdshort_policy::clearance::Clearance;
use holdshort_policy::digest::Digest;
use holdshort_policy::gate::{Attempt, StoredState, Subject};
use holdshort_policy::time::Timestamp;

use super::Reader;
use crate::database::{FromRow, Pool, first_column, on_connection, rows};
use crate::index_key::lock_id;

/// A row of the view `facts`.
#[derive(Clone, FromRow)]
pub(super) struct StateRow {
    pub subject: String,
    kind: String,
    fact: String,
    detail: Option<String>,
    forget_after: Option<i64>,
    amount: Option<i64>,
    log: Option<i64>,
    token: Option<String>,
}

#[derive(Debug, Default)]
pub struct Found {
    pub stored: StoredState,
    /// The clearances among them that another replica recorded, with their tokens.
    pub foreign: Vec<(Arc<Clearance>, Box<str>)>,
}

impl Found {
    pub(super) fn add_label(&mut self, entry: &str) -> Result<()> {
        self.stored.labels.push(serde_json::from_str(entry)?);
        Ok(())
    }

    pub(super) fn add(&mut self, row: StateRow, own_log: i64) -> Result<()> {
        let StateRow { kind, fact, detail, forget_after, amount, log, token, .. } = row;
        match kind.as_str() {
            "clearance" => {
                let clearance: Arc<Clearance> = serde_json::from_str(&fact)?;
                let is_listed = self.foreign.last().is_some_and(|(it, _)| it.id == clearance.id);
                if log != Some(own_log) && !is_listed {
                    let token = token.context("a clearance has no token")?;
                    self.foreign.push((clearance.clone(), token.into()));
                }
                let spend = detail.as_deref().map(serde_json::from_str).transpose()?;
                self.stored.clearances.push((clearance, spend));
            }
            "attempt" => {
                let attempt = Attempt { in_flight: log.is_some(), ..serde_json::from_str(&fact)? };
                self.stored.attempts.push((detail.unwrap_or_default().into(), attempt));
            }
            "charge" => {
                let (returns, amount) = forget_after.zip(amount).context("a charge is empty")?;
                self.stored.charges.push((Timestamp(returns), amount));
            }
            "halt" => self.stored.halts.push(serde_json::from_str(&fact)?),
            _ => bail!("a fact is of an unknown kind"),
        }
        Ok(())
    }
}

impl Reader {
    pub(crate) async fn load_labels(&self, subject: &Subject, now: Timestamp) -> Result<Found> {
        let sql = "SELECT entry FROM labels
                   WHERE subject = $1 AND (expires IS NULL OR expires > $2)";
        let (entries, mut found): (Vec<String>, _) =
            (first_column!(self, sql, subject.to_string(), now.0), Found::default());
        entries.iter().try_for_each(|entry| found.add_label(entry))?;
        Ok(found)
    }

    /// Reads subjects other than labels. One that cannot be understood does not fail the others.
    pub(crate) async fn load_all(
        &self,
        subjects: &[Subject],
        now: Timestamp,
    ) -> Result<Vec<Result<Found>>> {
        let names = Vec::from_iter(subjects.iter().map(Subject::to_string));
        // The list is padded, so that only a few statements have to be prepared.
        let length = names.len().next_power_of_two();
        let places = Vec::from_iter((2..length + 2).map(|place| format!("${place}"))).join(",");
        let sql = format!(
            "SELECT * FROM facts WHERE (forget_after IS NULL OR forget_after > $1) AND subject IN ({places})"
        );
        let rows: Vec<StateRow> = on_connection!(&self.pool, |connection| {
            let query = sqlx::query_as(sqlx::AssertSqlSafe(sql)).bind(now.0);
            let padded = names.iter().cycle().take(length);
            padded.fold(query, |query, name| query.bind(name)).fetch_all(connection).await?
        })?;
        let read = |name: &String| {
            let (mut found, mut rows) =
                (Found::default(), rows.iter().filter(|it| it.subject == *name));
            rows.try_for_each(|row| found.add(row.clone(), self.log)).map(|()| found)
        };
        Ok(names.iter().map(read).collect())
    }

    /// The denies and the single-use allows on these subjects, each with whether it is spent.
    pub async fn verdicts(&self, subjects: &[Subject]) -> Result<Vec<(Clearance, bool)>> {
        let sql = format!(
            r#"SELECT clearance, max(CASE WHEN spend IS NULL THEN 0 ELSE 1 END) = 1 FROM clearances
               WHERE subject IN ({}) AND (subject LIKE 'request:%' OR clearance LIKE '%"verdict":"deny"%')
               GROUP BY clearance"#,
            self.pool.items_of_json_list()
        );
        let subjects = Vec::from_iter(subjects.iter().map(Subject::to_string));
        let (sql, subjects) = (sql.as_str(), serde_json::to_string(&subjects)?);
        let read = |(json, is_spent): (String, bool)| Ok((serde_json::from_str(&json)?, is_spent));
        rows!(self, sqlx::AssertSqlSafe(sql), &subjects).into_iter().map(read).collect()
    }

    /// Whether any clearance names a request's digest.
    pub async fn has_named_requests(&self) -> Result<bool> {
        let sql = "SELECT EXISTS
                   (SELECT 1 FROM clearances WHERE subject > 'request:' AND subject < 'request;')";
        Ok(first_column!(self, sql).pop() == Some(true))
    }

    /// One page of the digests that clearances name, each with whether more than allows name it.
    /// If there may be more, the digest after which the next page starts is returned too.
    pub async fn named_requests(
        &self,
        after: Option<Digest>,
    ) -> Result<(Vec<(Digest, bool)>, Option<Digest>)> {
        const PAGE: u16 = 1000;
        let sql = r#"SELECT substr(subject, 9), max(clearance NOT LIKE '%"verdict":"allow"%')
                     FROM clearances WHERE subject > $1 AND subject < 'request;'
                     GROUP BY subject ORDER BY subject LIMIT $2"#;
        let after = after.map_or("request:".into(), |after| Subject::Request(after).to_string());
        let read = |(digest, is_deny): (String, bool)| Ok((digest.parse()?, is_deny));
        let page: Result<Vec<_>> =
            rows!(self, sql, after, i64::from(PAGE)).into_iter().map(read).collect();
        let page = page?;
        let next = page.get(usize::from(PAGE) - 1).map(|(digest, _)| *digest);
        Ok((page, next))
    }

    /// The key, host and attempt of each keyed request that this log released and has no outcome for.
    pub async fn attempts_in_flight(&self) -> Result<Vec<(Arc<str>, Arc<str>, Attempt)>> {
        let sql = "SELECT subject, host, attempt FROM attempts WHERE in_flight = $1";
        let read = |(subject, host, attempt): (String, String, String)| {
            let Subject::Key(key) = subject.parse()? else { bail!("an attempt has no key") };
            Ok((key, host.into(), serde_json::from_str(&attempt)?))
        };
        rows!(self, sql, self.log).into_iter().map(read).collect()
    }

    /// Waits for every replica that holds a lock on `subject` to release it. Any later holder sees
    /// what was committed before this call.
    pub async fn wait_for_locks(&self, subject: &Subject) -> Result<()> {
        let Pool::Postgres(_) = &self.pool else { return Ok(()) };
        let _: Vec<()> = rows!(self, "SELECT pg_advisory_xact_lock($1)", lock_id(subject));
        Ok(())
    }
}
