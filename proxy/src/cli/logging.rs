//! Sends the sidecar's log to standard error.

use std::io::{IsTerminal as _, stderr};

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt as _;
use tracing_subscriber::util::SubscriberInitExt as _;
use tracing_subscriber::{Layer as _, fmt, registry};

use super::stderr::Queued;
use crate::config::settings::{LogFormat, Settings};

pub fn start(settings: &Settings, default_level: Level, default_format: Option<LogFormat>) {
    let on_terminal = stderr().is_terminal();
    // A failure to write the log must not stop the sidecar.
    let lines = fmt::layer().with_writer(|| Queued).with_target(false).log_internal_errors(false);
    let lines = match settings.log_format.or(default_format) {
        Some(LogFormat::Text) => lines.with_ansi(on_terminal).boxed(),
        None if on_terminal => lines.boxed(),
        Some(LogFormat::Json) | None => lines.json().flatten_event(true).boxed(),
    };
    // Libraries' logs are left out, because they may quote URLs and headers.
    let ours = Targets::new().with_target("holdshort", settings.log_level.unwrap_or(default_level));
    registry().with(lines).with(ours).init();
}
