//! The control API's routes that read the ledger.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use axum::Json;
use axum::extract::{Path, Query, State};
use http::Uri;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::Mutex;

use crate::exporters::Exporters;
use crate::http::refusal::{Code, Refusal};
use holdshort_ledger::evidence::filter::Filter;
use holdshort_ledger::evidence::receipt::Receipt;
use holdshort_ledger::evidence::timeline::{Cursor, TimelinePage, TimelineQuery};
use holdshort_ledger::evidence::{Entry, search};
use holdshort_ledger::{Ledger, Reader, stated_size};

const DEFAULT_LIMIT: usize = 100;
const MAX_LIMIT: usize = 1000;
/// Roughly how many records of each log one call may search.
const SEARCH_BUDGET: usize = 50_000;

pub struct LedgerApi {
    ledger: Ledger,
    /// Anyone may ask for a receipt, so those calls have their own reader, and use it one at a time.
    receipts: Mutex<Reader>,
    records: Reader,
    exporters: Exporters,
}

impl LedgerApi {
    pub fn new(ledger: &Ledger, exporters: Exporters) -> Arc<Self> {
        let (receipts, records) = (ledger.reader().into(), ledger.reader());
        Arc::new(Self { ledger: ledger.clone(), receipts, records, exporters })
    }
}

type Api = State<Arc<LedgerApi>>;

fn unreadable(error: anyhow::Error) -> Refusal {
    tracing::error!(error = format!("{error:#}"), "the ledger cannot be read");
    Refusal::new(Code::LedgerUnavailable, "The ledger cannot be read.")
}

pub async fn receipt(State(api): Api, Path(id): Path<String>) -> Result<Json<Receipt>, Refusal> {
    find_receipt(&api, &id, false).await
}

/// For operators, who may see the records of a sub-run's parents.
pub async fn full_receipt(
    State(api): Api,
    Path(id): Path<String>,
) -> Result<Json<Receipt>, Refusal> {
    find_receipt(&api, &id, true).await
}

async fn find_receipt(api: &LedgerApi, id: &str, full: bool) -> Result<Json<Receipt>, Refusal> {
    // Flush, so that the receipt has the outcome. If that fails, it has what is already on disk.
    if api.ledger.is_available() {
        let _ = api.ledger.flush().await;
    }
    let reader = api.receipts.lock().await;
    let find = async {
        let mut logs = reader.all_logs().await?;
        logs.sort_by_key(|other| other.log != reader.log);
        for reader in &logs {
            if let Some(receipt) = Receipt::find(reader, id, full).await? {
                return Ok(Some(receipt));
            }
        }
        Ok(None)
    };
    let missing = "No request has this receipt, or its records have been archived.";
    find.await.map_err(unreadable)?.map(Json).ok_or_else(|| Refusal::new(Code::NotFound, missing))
}

pub async fn ledger(State(api): Api) -> Result<Json<Value>, Refusal> {
    Ok(Json(json!({
        "available": api.ledger.is_available(),
        "key": api.ledger.key().to_string(),
        "logs": describe(&api.records).await.map_err(unreadable)?,
        "published": api.exporters.published(),
    })))
}

async fn describe(own: &Reader) -> Result<Vec<Value>> {
    let mut logs = Vec::new();
    for reader in own.all_logs().await? {
        let Some(last) = reader.last_group().await? else { continue };
        let latest = last.lines().last().map(|(_, record)| Entry::parse(record)).transpose()?;
        logs.push(json!({
            "log": reader.log,
            "own": reader.log == own.log,
            "name": last.checkpoint.lines().next(),
            "size": stated_size(&last.checkpoint),
            "root": last.checkpoint.lines().nth(2),
            "archived": reader.archived().await?.0,
            "time": latest.map(|entry| humantime::format_rfc3339_micros(entry.time).to_string()),
            "checkpoint": last.checkpoint,
        }));
    }
    Ok(logs)
}

#[derive(Deserialize)]
struct Paging {
    limit: Option<usize>,
    cursor: Option<String>,
    #[serde(default)]
    timeline: bool,
}

pub async fn records(State(api): Api, uri: Uri) -> Result<Json<Value>, Refusal> {
    let bad = |why: &dyn std::fmt::Display| Refusal::bad_request(format!("{why}."));
    let Query(filter) = Query::<Filter>::try_from_uri(&uri).map_err(|why| bad(&why))?;
    let Query(paging) = Query::<Paging>::try_from_uri(&uri).map_err(|why| bad(&why))?;
    let limit = paging.limit.unwrap_or(DEFAULT_LIMIT);
    if !(1..=MAX_LIMIT).contains(&limit) {
        return Err(bad(&format_args!("`limit` must be from 1 to {MAX_LIMIT}")));
    }
    let bad_cursor = || bad(&"`cursor` must be the `next` of an earlier answer");
    let cursor = paging.cursor.map(|it| parse_cursor(&it).ok_or_else(bad_cursor)).transpose()?;
    let query = paging.timeline.then(|| TimelineQuery::new(filter.clone()));
    let query = query.transpose().map_err(|why| bad(&why))?;
    let answer = async {
        let logs = api.records.all_logs().await?;
        let (records, next) = match query {
            Some(query) => timeline_page(&logs, &query, cursor.unwrap_or_default(), limit).await?,
            None => latest_page(&logs, &filter, cursor, limit).await?,
        };
        let next = Vec::from_iter(next.iter().map(|(log, seq)| format!("{log}.{seq}"))).join("_");
        let mut answer = BTreeMap::from([
            ("records", records),
            ("next", json!((!next.is_empty()).then_some(next))),
        ]);
        let mut archived = None;
        for reader in &logs {
            archived = archived.max(search::archived_until(reader, &filter).await?);
        }
        let archived = archived.map(|time| humantime::format_rfc3339_micros(time).to_string());
        answer.extend(archived.map(|time| ("archived_until", time.into())));
        Ok(Json(json!(answer)))
    };
    answer.await.map_err(unreadable)
}

/// A record as it is stored, with its log, and in a timeline its depth.
fn to_json(entry: &Entry, depth: Option<usize>) -> Result<Value> {
    let mut record: serde_json::Map<_, _> = serde_json::from_str(&entry.text)?;
    record.insert("log".into(), entry.log.into());
    record.extend(depth.map(|depth| ("depth".into(), depth.into())));
    Ok(record.into())
}

async fn timeline_page(
    logs: &[Reader],
    query: &TimelineQuery,
    mut cursor: Cursor,
    limit: usize,
) -> Result<(Value, Cursor)> {
    let TimelinePage { rows, has_more } = query.page(logs, &mut cursor, limit).await?;
    let page = rows.iter().map(|(entry, depth)| to_json(entry, Some(*depth)));
    Ok((page.collect::<Result<_>>()?, if has_more { cursor } else { Cursor::new() }))
}

/// A cursor such as `0.812_3.40` gives the `seq` at which each log continues.
fn parse_cursor(cursor: &str) -> Option<Cursor> {
    let parts = cursor.split('_').map(|part| part.split_once('.'));
    parts.map(|part| Some((part?.0.parse().ok()?, part?.1.parse().ok()?))).collect()
}

async fn latest_page(
    logs: &[Reader],
    filter: &Filter,
    cursor: Option<Cursor>,
    limit: usize,
) -> Result<(Value, Cursor)> {
    let mut matches = Vec::new();
    for reader in logs {
        let before = cursor.as_ref().map_or(Some(&u64::MAX), |cursor| cursor.get(&reader.log));
        let Some(before) = before else { continue };
        let before = reader.size().await?.min(*before);
        matches.push(search::backwards(reader, filter, before, limit, SEARCH_BUDGET).await?);
    }
    let page = search::take_latest(&mut matches, limit).into_iter().map(|it| to_json(&it, None));
    let next = matches.iter().filter_map(|it| Some((it.log, it.resume_before()?)));
    Ok((page.collect::<Result<_>>()?, next.collect()))
}
