//! The flags and API calls that the operator's commands share.

use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::{Context as _, Result};
use ed25519_dalek::SigningKey;
use holdshort_policy::access::{self, Call};
use holdshort_policy::digest::Digest;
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
    /// Your private key as a named operator, in place of the operator token
    #[arg(long, global = true, value_name = "FILE")]
    key: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Attribution {
    /// Your name, for the ledger; with --key, the policy gives it
    #[arg(long, value_name = "NAME")]
    who: Option<String>,
    /// The reason, for the ledger. A caller whose request it stops sees it too
    #[arg(long, value_name = "TEXT")]
    pub why: Option<String>,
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
        let method = if body.is_some() { Method::POST } else { Method::GET };
        let body = body.map(|body| body.to_string()).unwrap_or_default();
        let token = match self.key()? {
            Some(key) => {
                let (method, body_sha256) = (method.to_string(), Digest::of(&body));
                let call = Call { method, path: route.into(), body_sha256 };
                access::sign(call, &self.audience().await?, SystemTime::now().into(), &key)?
            }
            None => self.shared_token()?,
        };
        let request =
            Request::builder().method(method).header(AUTHORIZATION, format!("Bearer {token}"));
        Ok(serde_json::from_slice(&client::call(&self.control, request, route, body).await?)?)
    }

    pub fn key(&self) -> Result<Option<SigningKey>> {
        self.key.as_deref().map(keyfile::read_signing_key).transpose()
    }

    fn shared_token(&self) -> Result<String> {
        let file = self.token_file.clone().unwrap_or(self.state.join(state::OPERATOR_TOKEN));
        keyfile::read_secret(&file)
            .context("the operator token is needed; give --state or --token-file, or your --key")
    }

    async fn audience(&self) -> Result<String> {
        let info = client::call(&self.control, Request::builder(), "/v1/info", String::new());
        let info: Value = serde_json::from_slice(&info.await?)?;
        let audience = info.get("audience").and_then(Value::as_str);
        Ok(audience.context("the sidecar did not give its audience")?.into())
    }
}

/// A string member, escaped for a terminal.
pub fn text(object: &Value, name: &str) -> String {
    object.get(name).and_then(Value::as_str).unwrap_or_default().escape_debug().to_string()
}

pub fn items<'a>(object: &'a Value, name: &str) -> &'a [Value] {
    object.get(name).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}
