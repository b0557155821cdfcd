//! The tasks that serve callers, kept together so that a shutdown can wait for them or end them.

use std::time::Duration;

use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

#[derive(Clone, Default)]
pub struct Tasks {
    tracker: TaskTracker,
    draining: CancellationToken,
    aborted: CancellationToken,
}

impl Tasks {
    pub fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        // A child token each, so that tasks do not contend for one lock whenever they are polled.
        self.tracker.spawn(self.aborted.child_token().run_until_cancelled_owned(task));
    }

    /// Completes once no new work should be taken.
    pub fn draining(&self) -> impl Future<Output = ()> + use<> {
        self.draining.child_token().cancelled_owned()
    }

    /// Lets the tasks finish, for `timeout` at most. Returns how many had to be ended.
    pub async fn drain(&self, timeout: Duration) -> usize {
        self.draining.cancel();
        self.tracker.close();
        let _ = tokio::time::timeout(timeout, self.tracker.wait()).await;
        let unfinished = self.tracker.len();
        self.aborted.cancel();
        self.tracker.wait().await;
        unfinished
    }
}

impl<F: Future<Output = ()> + Send + 'static> hyper::rt::Executor<F> for Tasks {
    fn execute(&self, task: F) {
        self.spawn(task);
    }
}
