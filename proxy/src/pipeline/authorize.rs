//! `POST /v1/authorize`: an action that is not HTTP meets the same rules, gate and ledger.

use holdshort_policy::clearance::MAX_NAME;
use holdshort_policy::rules::parse_json;
use http::header::CONTENT_TYPE;
use http::{HeaderValue, Request, Response};
use serde::Deserialize;
use serde_json::{Value, json};

use super::call::Call;
use super::decide::Intent;
use super::{Pipeline, digest, read_whole};
use crate::http::body::{self, Body};
use crate::http::refusal::Refusal;
use crate::limits::Peer;
use crate::limits::cpu::{self, LIGHT_BYTES};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Question {
    run: Option<String>,
    tool: String,
    args: Option<Value>,
}

impl Pipeline {
    pub async fn authorize(
        &self,
        request: Request<axum::body::Body>,
        peer: Peer,
    ) -> Response<Body> {
        let mut call = match self.begin(peer) {
            Ok(call) => call,
            Err(refusal) => return refusal.response(),
        };
        let result = self.answer_question(&mut call, request).await;
        self.conclude(call, result).await
    }

    async fn answer_question(
        &self,
        call: &mut Call,
        request: Request<axum::body::Body>,
    ) -> Result<Response<Body>, Refusal> {
        let (head, body) = request.into_parts();
        self.read_names(call, &head, None).await?;
        let limit = (self.limits.max_body, "--max-body");
        let bytes = read_whole(body, limit, self.limits.client_timeout, &self.buffers).await?.bytes;
        // The arguments are one level down.
        let parse = || parse_json(&bytes, self.limits.max_nesting.saturating_add(1));
        let is_heavy = bytes.len() > LIGHT_BYTES;
        let json = cpu::run_if(is_heavy, parse).await?;
        // serde would take a list for the fields in their order.
        if !json.is_object() {
            return Err(Refusal::bad_request("The body must be an object: {run, tool, args}."));
        }
        let Question { run, tool, args } = serde_json::from_value(json).map_err(|error| {
            Refusal::bad_request(format!("The body must be {{run, tool, args}}: {error}."))
        })?;
        if !(1..=MAX_NAME).contains(&tool.len()) {
            return Err(Refusal::bad_request(format!("`tool` must have 1 to {MAX_NAME} bytes.")));
        }
        call.case.tool = Some(tool.as_str().into());
        if let Some(run) = run {
            call.name_run(&run)?;
        }
        let args = args.unwrap_or_else(|| json!({}));
        let scope = &mut call.case.scope;
        let digest = || digest::of_tool_call(scope.run.as_deref(), &tool, &args);
        scope.request = Some(cpu::run_if(is_heavy, digest).await);

        self.clear_request(call, &mut Intent::Tool { tool: &tool, args: &args, size: bytes.len() })
            .await?;
        let answer = json!({ "decision": call.decision.as_str(), "receipt": call.case.receipt });
        let mut response = Response::new(body::full(answer.to_string()));
        response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
        Ok(response)
    }
}
