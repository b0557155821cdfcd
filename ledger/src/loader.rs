//! Loads the gate's subjects. Those that are asked for at the same moment share one query, because
//! a query costs more in waking threads than in reading.

use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Result, anyhow};
use holdshort_policy::gate::Subject;
use parking_lot::Mutex;
use tokio::sync::oneshot;

use crate::reader::Reader;
use crate::subjects::Found;

const MAX_SUBJECTS: usize = 64;

type Waiting = Vec<(Subject, oneshot::Sender<Result<Found>>)>;

pub struct SubjectLoader {
    reader: Reader,
    waiting: Mutex<Waiting>,
}

impl SubjectLoader {
    pub fn new(reader: Reader) -> Arc<Self> {
        Arc::new(Self { reader, waiting: Mutex::default() })
    }

    /// The query starts after this call, so it sees all that was committed before.
    pub async fn load(self: &Arc<Self>, subject: Subject) -> Result<Found> {
        if let Subject::Labels(_) = subject {
            return self.reader.load_labels(&subject, SystemTime::now().into()).await;
        }
        let (sender, receiver) = oneshot::channel();
        let starts_query = {
            let mut waiting = self.waiting.lock();
            waiting.push((subject, sender));
            waiting.len() % MAX_SUBJECTS == 1
        };
        if starts_query {
            // In a task of its own, so that a caller that leaves cannot take others' answers with it.
            tokio::spawn(self.clone().query());
        }
        receiver.await?
    }

    async fn query(self: Arc<Self>) {
        // Requests that are ready to run now join this query.
        tokio::task::yield_now().await;
        let (subjects, senders): (Vec<_>, Vec<_>) = {
            let mut waiting = self.waiting.lock();
            let count = waiting.len().min(MAX_SUBJECTS);
            waiting.drain(..count).unzip()
        };
        match self.reader.load_all(&subjects, SystemTime::now().into()).await {
            Ok(found) => senders.into_iter().zip(found).for_each(|(to, it)| drop(to.send(it))),
            Err(error) => {
                senders.into_iter().for_each(|to| drop(to.send(Err(anyhow!("{error:#}")))))
            }
        }
    }
}
