//! Tests the screen with a judge that denies one phrase, and streams in each provider's format.

mod formats;
mod properties;
mod samples;
mod streams;

use std::sync::Arc;

use futures_util::stream;
use http_body::Frame;
use http_body_util::StreamBody;
use parking_lot::Mutex;
use serde_json::Value;

use super::*;
use crate::http::refusal::{Code, Refusal};

const FORBIDDEN: &str = "open sésame";
const MAX_BYTES: usize = 40_000;

#[derive(Clone, Default)]
struct PhraseJudge {
    windows: Arc<Mutex<Vec<Window>>>,
    /// How many turns of the runtime each verdict takes.
    delay: usize,
}

impl Judge for PhraseJudge {
    async fn clear(&mut self, window: &Window) -> Result {
        for _ in 0..self.delay {
            tokio::task::yield_now().await;
        }
        self.windows.lock().push(window.clone());
        let calls = serde_json::to_string(&window.tool_calls).unwrap();
        match format!("{}{}{calls}", window.before, window.text).contains(FORBIDDEN) {
            true => Err(Refusal::new(Code::GuardrailDenied, "No.")),
            false => Ok(()),
        }
    }

    fn cut(&mut self, why: Refusal) -> Refusal {
        why
    }

    fn mcp_answer(&self, _: &Refusal) -> Option<Response<Body>> {
        None
    }
}

#[derive(Debug)]
struct Outcome {
    /// What was delivered, less the screen's own error event.
    delivered: String,
    refusal: Option<String>,
    windows: Vec<Window>,
}

impl Outcome {
    fn calls(&self) -> Vec<(&str, &Value)> {
        let calls = self.windows.iter().flat_map(|window| &window.tool_calls);
        calls.map(|call| (&*call.name, &call.arguments)).collect()
    }

    fn text(&self) -> String {
        self.windows.iter().map(|window| &*window.text).collect()
    }
}

fn answer(media_type: &str, body: Body) -> Response<Body> {
    Response::builder().header(CONTENT_TYPE, media_type).body(body).unwrap()
}

fn chunked(wire: &str, size: usize) -> Response<Body> {
    let frames: Vec<_> =
        wire.as_bytes().chunks(size).map(|bytes| Ok(Frame::data(bytes.to_vec().into()))).collect();
    answer("text/event-stream; charset=utf-8", StreamBody::new(stream::iter(frames)).boxed_unsync())
}

async fn start(
    response: Response<Body>,
    window: usize,
    judge: PhraseJudge,
) -> Result<Response<Body>> {
    let limits = BodyLimits { max_bytes: MAX_BYTES, ..BodyLimits::default() };
    let terms = Screen {
        require: vec!["content".into()],
        window,
        judges_tool_calls: false,
        ..Screen::for_tool_calls("model".into())
    };
    screen(response, &terms, limits, &ByteBudget::new(0), judge).await
}

async fn run(response: Response<Body>, window: usize, delay: usize) -> Outcome {
    let judge = PhraseJudge { delay, ..PhraseJudge::default() };
    let (mut frames, mut refusal) = (Vec::new(), None);
    match start(response, window, judge.clone()).await {
        Err(why) => refusal = Some(why.code.name().to_owned()),
        Ok(mut response) => {
            while let Some(frame) = response.frame().await {
                let bytes = frame.unwrap().into_data().unwrap();
                let data = bytes.strip_prefix(b"event: error\ndata: ").unwrap_or_default();
                let data = data.split(|byte| *byte == b'\n').next().unwrap();
                let error = serde_json::from_slice::<Value>(data).unwrap_or_default();
                if let Some(code) = error["code"].as_str() {
                    refusal = Some(code.to_owned());
                    break;
                }
                frames.push(bytes);
            }
        }
    }
    let windows = judge.windows.lock().clone();
    Outcome { delivered: String::from_utf8(frames.concat()).unwrap(), refusal, windows }
}

async fn streamed(wire: &str, window: usize) -> Outcome {
    run(chunked(wire, 64), window, 0).await
}
