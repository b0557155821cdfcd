//! What a guardrail is shown of an answer, and the trait through which it is asked.

use serde::Serialize;
use serde_json::Value;

use super::errors::Result;
use crate::http::refusal::Refusal;

/// The part of an answer that a guardrail judges at one time.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Window {
    #[serde(rename = "window")]
    pub index: u64,
    pub text: String,
    /// The end of the text that this window continues.
    pub before: String,
    pub tool_calls: Vec<ToolCall>,
    pub last: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct ToolCall {
    pub id: String,
    pub name: String,
    /// The parsed arguments if they are unambiguous JSON, and otherwise the original string.
    pub arguments: Value,
}

pub trait Judge: Send + 'static {
    /// Succeeds once the window is cleared and its release is recorded.
    fn clear(&mut self, window: &Window) -> impl Future<Output = Result> + Send;

    /// Reports that the answer stops without a verdict. Returns what to tell the caller.
    fn cut(&mut self, why: Refusal) -> Refusal;
}

pub async fn clear_all(judge: &mut impl Judge, windows: &[Window]) -> Result {
    for window in windows {
        judge.clear(window).await?;
    }
    Ok(())
}

pub fn cut(judge: &mut impl Judge, why: Refusal) -> Refusal {
    judge.cut(Refusal { sent: true, ..why })
}
