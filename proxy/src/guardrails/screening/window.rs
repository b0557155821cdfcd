//! What a guardrail is shown of an answer, and the trait through which it is asked.

use http::Response;
use serde::Serialize;
use serde_json::Value;

use super::errors::Result;
use crate::http::body::Body;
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
    /// Whether it is read as a tool's result, and not as a model's answer.
    #[serde(skip)]
    pub is_tool_result: bool,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct ToolCall {
    pub id: String,
    pub name: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub namespace: String,
    /// The parsed arguments if they are unambiguous JSON, and otherwise the original string.
    pub arguments: Value,
    #[serde(skip)]
    pub kind: CallKind,
}

#[derive(Clone, Debug, Default)]
pub enum CallKind {
    #[default]
    Function,
    /// A tool that takes free text. This is that text, even if it happens to be JSON.
    Custom(String),
    /// A tool that the provider defines and the agent runs, such as a shell.
    BuiltIn,
    /// The provider has already run it.
    Hosted,
}

pub trait Judge: Send + 'static {
    /// Succeeds once the window is cleared and its release is recorded.
    fn clear(&mut self, window: &Window) -> impl Future<Output = Result> + Send;

    /// Reports that the answer stops without a verdict. Returns what to tell the caller.
    fn cut(&mut self, why: Refusal) -> Refusal;

    /// The JSON-RPC answer that tells an MCP client of a refusal, if the request came from one.
    fn mcp_answer(&self, refusal: &Refusal) -> Option<Response<Body>>;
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
