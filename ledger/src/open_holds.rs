//! Holds that a crash cut off. The next start records each as dropped, since it was never sent.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;
use std::sync::{Arc, Weak};

use anyhow::Result;
use holdshort_policy::clearance::Stage;

use crate::evidence::Entry;
use crate::fields::RequestFields;
use crate::reader::Reader;
use crate::record::Event;

/// Finds the oldest hold that may still be open, so that the next start need not read all records.
#[derive(Default)]
pub struct OpenHolds {
    /// A request owns its receipt's id, and so do its records until they are written.
    holds: VecDeque<(u64, Weak<str>)>,
    compact_at: usize,
}

impl OpenHolds {
    pub fn add(&mut self, seq: u64, receipt: &Arc<str>) {
        self.holds.push_back((seq, Arc::downgrade(receipt)));
        if self.holds.len() > self.compact_at {
            self.holds.retain(|(_, receipt)| receipt.strong_count() > 0);
            self.compact_at = self.holds.len() * 2;
        }
    }

    pub fn oldest(&mut self) -> Option<u64> {
        while self.holds.pop_front_if(|(_, receipt)| receipt.strong_count() == 0).is_some() {}
        self.holds.front().map(|(seq, _)| *seq)
    }
}

/// Returns a drop for each hold in `range` that nothing in `range` ends.
pub async fn drops(reader: &Reader, range: Range<u64>) -> Result<Vec<Event>> {
    let mut open = HashMap::new();
    let visit = |_, text: &str| {
        if open.is_empty() && !text.contains(r#""event":"hold""#) {
            return Ok(());
        }
        let entry = Entry::parse(text)?;
        match (&*entry.event, entry.receipt.clone()) {
            ("hold", Some(receipt)) => drop(open.insert(receipt, entry)),
            ("allow" | "release" | "replay" | "drop" | "outcome", Some(it)) => {
                drop(open.remove(&it))
            }
            _ => {}
        }
        Ok(())
    };
    reader.scan(range.start, range.end, visit).await?;
    let mut holds = Vec::from_iter(open.into_values());
    holds.sort_by_key(|hold| hold.seq);
    Ok(holds.into_iter().map(drop_of).collect())
}

fn drop_of(hold: Entry) -> Event {
    let shared = |text: Option<String>| text.map(Arc::from);
    let is_answer = hold.stage.as_deref() == Some("response");
    let fields = RequestFields {
        scope: hold.scope(),
        receipt: hold.receipt.unwrap_or_default().into(),
        session: hold.session,
        agent: hold.agent,
        user: hold.user,
        rules: hold.rules,
        fields: hold.fields,
        tool: shared(hold.tool),
        trace_id: shared(hold.trace_id),
        span_id: shared(hold.span_id),
        method: shared(hold.method),
        host: shared(hold.host),
        port: hold.port,
        path: shared(hold.path),
        rule: shared(hold.rule),
        policy: hold.policy,
        window: hold.window,
        ..RequestFields::default()
    };
    let stage = if is_answer { Stage::Response } else { Stage::Request };
    Event::Drop {
        fields: fields.into(),
        stage,
        code: "interrupted",
        clearance: None,
        held_us: None,
    }
}
