//! The flags and API calls that the operator's commands share.

use std::path::PathBuf;

use anyhow::{Context as _, Result};
use http::header::AUTHORIZATION;
use http::{Method, Request, Uri};
use serde_json::{Value, json};

use super::client;
use crate::config::settings::DEFAULT_STATE;
use crate::config::state;
use crate::keyfile;

#[derive(clap::Args)]
pub struct ControlApi {
    /// The sidecar's control API
    #[arg(long, global = true, env = "HOLDSHORT_CONTROL_URL", value_name = "URL")]
    #[arg(default_value = client::DEFAULT_CONTROL)]
    control: Uri,
    /// The sidecar's state folder
    #[arg(long, global = true, env = "HOLDSHORT_STATE", value_name = "DIR")]
    #[arg(default_value = DEFAULT_STATE)]
    state: PathBuf,
    /// A file with the operator token [default: operator.token in --state]
    #[arg(long, global = true, env = "HOLDSHORT_TOKEN_FILE", value_name = "FILE")]
    token_file: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Attribution {
    /// Your name, for the ledger
    #[arg(long, value_name = "NAME")]
    who: Option<String>,
    /// The reason, which the caller sees after a deny or a halt
    #[arg(long, value_name = "TEXT")]
    why: Option<String>,
}

impl Attribution {
    /// A request body with `who`, `why` and one more member.
    pub fn body_with(&self, name: &str, value: &Option<String>) -> Value {
        json!({ "who": self.who, "why": self.why, name: value })
    }
}

impl ControlApi {
    /// Sends a POST if there is a body, and a GET otherwise.
    pub async fn call(&self, route: &str, body: Option<Value>) -> Result<Value> {
        let file = self.token_file.clone().unwrap_or(self.state.join(state::OPERATOR_TOKEN));
        let token = keyfile::read_secret(&file)
            .context("the operator token is needed; give --state or --token-file")?;
        let method = if body.is_some() { Method::POST } else { Method::GET };
        let request =
            Request::builder().method(method).header(AUTHORIZATION, format!("Bearer {token}"));
        let body = body.map(|body| body.to_string()).unwrap_or_default();
        Ok(serde_json::from_slice(&client::call(&self.control, request, route, body).await?)?)
    }
}

/// A string member, escaped for a terminal.
pub fn text(object: &Value, name: &str) -> String {
    object.get(name).and_then(Value::as_str).unwrap_or_default().escape_debug().to_string()
}

pub fn items<'a>(object: &'a Value, name: &str) -> &'a [Value] {
    object.get(name).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}
