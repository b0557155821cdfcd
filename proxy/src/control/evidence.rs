//! The control API's routes that read the ledger.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use axum::Json;
use axum::extract::{Path, Query, State};
use http::Uri;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use tokio::sync::Mutex;

use crate::exporters::Exporters;
use crate::http::refusal::{Code, Refusal};
use holdshort_ledger::evidence::filter::Filter;
use holdshort_ledger::evidence::receipt::Receipt;
use holdshort_ledger::evidence::{Entry, Found, search, timeline};
use holdshort_ledger::{Ledger, Reader, stated_size};

const USUAL_LIMIT: usize = 100;
const LARGEST_LIMIT: usize = 1000;
/// How many records of each log one call reads, at most.
const EFFORT: u64 = 50_000;

/// Anyone may ask for a receipt, so those have a reader of their own, and take turns at it.
pub struct Archivist {
    receipts: Mutex<Reader>,
    records: Reader,
    ledger: Ledger,
    exporters: Exporters,
}

impl Archivist {
    pub fn new(ledger: &Ledger, exporters: Exporters) -> Arc<Self> {
        let (receipts, records) = (ledger.reader().into(), ledger.reader());
        Arc::new(Self { receipts, records, ledger: ledger.clone(), exporters })
    }
}

fn unreadable(error: anyhow::Error) -> Refusal {
    tracing::error!(error = format!("{error:#}"), "the ledger cannot be read");
    Refusal::new(Code::LedgerUnavailable, "The ledger cannot be read. Try again.")
}

pub async fn receipt(
    State(archivist): State<Arc<Archivist>>,
    Path(id): Path<String>,
) -> Result<Json<Receipt>, Refusal> {
    // So that it has the outcome. If the ledger cannot be written, it has what is on disk.
    if archivist.ledger.is_available() {
        let _ = archivist.ledger.flush().await;
    }
    let reader = archivist.receipts.lock().await;
    let find = async {
        let mut logs = reader.all_logs().await?;
        logs.sort_by_key(|other| other.log != reader.log);
        for reader in &logs {
            if let Some(receipt) = Receipt::find(reader, &id).await? {
                return Ok(Some(receipt));
            }
        }
        Ok(None)
    };
    let missing = "No request has this receipt, or its records have been archived.";
    find.await.map_err(unreadable)?.map(Json).ok_or_else(|| Refusal::new(Code::NotFound, missing))
}

pub async fn ledger(State(archivist): State<Arc<Archivist>>) -> Result<Json<Value>, Refusal> {
    let logs = describe(&archivist.records).await;
    Ok(Json(json!({
        "available": archivist.ledger.is_available(),
        "key": archivist.ledger.key().to_string(),
        "logs": logs.map_err(unreadable)?,
        "published": archivist.exporters.published(),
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
            "archived": reader.pruned().await?.map_or(0, |(size, _)| size),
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

pub async fn records(
    State(archivist): State<Arc<Archivist>>,
    uri: Uri,
) -> Result<Json<Value>, Refusal> {
    let bad = |why: &dyn std::fmt::Display| Refusal::bad_request(format!("{why}."));
    let Query(filter) = Query::<Filter>::try_from_uri(&uri).map_err(|why| bad(&why))?;
    let Query(paging) = Query::<Paging>::try_from_uri(&uri).map_err(|why| bad(&why))?;
    let limit = paging.limit.unwrap_or(USUAL_LIMIT);
    if !(1..=LARGEST_LIMIT).contains(&limit) {
        return Err(bad(&format_args!("`limit` must be from 1 to {LARGEST_LIMIT}")));
    }
    let bad_cursor = || bad(&"`cursor` must be the `next` of an earlier answer");
    let cursor = paging.cursor.as_deref();
    let reader = &archivist.records;
    let page = if paging.timeline {
        let subject = timeline::Subject::of(&filter).map_err(|why| bad(&why))?;
        let skip = cursor.map_or(Ok(0), str::parse).map_err(|_| bad_cursor())?;
        timeline_page(reader, &subject, skip, limit).await
    } else {
        let cursor = cursor.map(|cursor| read_cursor(cursor).ok_or_else(bad_cursor)).transpose()?;
        latest_page(reader, &filter, cursor, limit).await
    };
    let (records, next) = page.map_err(unreadable)?;
    Ok(Json(json!({ "records": records, "next": next })))
}

type Page = (Vec<Map<String, Value>>, Option<String>);

fn shown(found: &Found) -> Result<Map<String, Value>> {
    let mut record: Map<_, _> = serde_json::from_str(&found.text)?;
    record.insert("log".into(), found.log.into());
    Ok(record)
}

async fn timeline_page(
    reader: &Reader,
    subject: &timeline::Subject,
    skip: usize,
    limit: usize,
) -> Result<Page> {
    let moments = subject.timeline(&reader.all_logs().await?).await?;
    let mut records = Vec::new();
    for moment in moments.iter().skip(skip).take(limit) {
        let mut record = shown(&moment.found)?;
        record.insert("depth".into(), moment.depth.into());
        records.push(record);
    }
    let next = skip.saturating_add(limit);
    Ok((records, (next < moments.len()).then(|| next.to_string())))
}

/// For each log that has more, the record before which to go on: `0.812_3.40`.
fn read_cursor(cursor: &str) -> Option<BTreeMap<i64, u64>> {
    let places = cursor.split('_').map(|place| place.split_once('.'));
    places.map(|place| Some((place?.0.parse().ok()?, place?.1.parse().ok()?))).collect()
}

async fn latest_page(
    reader: &Reader,
    filter: &Filter,
    cursor: Option<BTreeMap<i64, u64>>,
    limit: usize,
) -> Result<Page> {
    let mut pages = Vec::new();
    for reader in &reader.all_logs().await? {
        let before = cursor.as_ref().map_or(Some(&u64::MAX), |cursor| cursor.get(&reader.log));
        let Some(before) = before else { continue };
        let before = reader.size().await?.min(*before);
        pages.push(search::backwards(reader, filter, before, limit, EFFORT).await?);
    }
    let records = search::take_latest(&mut pages, limit);
    let places = pages.iter().filter_map(|page| Some(format!("{}.{}", page.log, page.rest()?)));
    let next = Some(places.collect::<Vec<_>>().join("_")).filter(|next| !next.is_empty());
    Ok((records.iter().map(shown).collect::<Result<_>>()?, next))
}
