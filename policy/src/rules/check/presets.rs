//! The presets: defaults for a check's keys, for the APIs that many people use.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::{Map, Value};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Preset {
    pub url: Option<String>,
    /// The variable that holds the key for `url`. It is never sent to any other address.
    pub env: Option<String>,
    /// The header that carries the key, if it is not a bearer token.
    pub header: Option<String>,
    pub options: Map<String, Value>,
    pub max_chars: Option<usize>,
    pub send: Option<String>,
    pub allow_if: Option<String>,
}

pub static PRESETS: LazyLock<BTreeMap<String, Preset>> =
    LazyLock::new(|| serde_saphyr::from_str(include_str!("presets.yaml")).unwrap_or_default());
