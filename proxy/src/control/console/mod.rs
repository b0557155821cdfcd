//! Serves the console's static files. They need no token, because they contain no data.

use axum::Router;
use axum::response::Redirect;
use axum::routing::get;
use http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS,
};

/// Requiring Trusted Types, and allowing none, stops scripts from turning strings into markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'";

const HTML: &str = "text/html; charset=utf-8";
const CSS: &str = "text/css; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";

const FILES: &[(&str, &str, &str)] = &[
    ("", HTML, include_str!("index.html")),
    ("icon.svg", "image/svg+xml", include_str!("icon.svg")),
    ("base.css", CSS, include_str!("base.css")),
    ("pages.css", CSS, include_str!("pages.css")),
    ("api.js", SCRIPT, include_str!("api.js")),
    ("confirm.js", SCRIPT, include_str!("confirm.js")),
    ("decisions.js", SCRIPT, include_str!("decisions.js")),
    ("dom.js", SCRIPT, include_str!("dom.js")),
    ("halts.js", SCRIPT, include_str!("halts.js")),
    ("holds.js", SCRIPT, include_str!("holds.js")),
    ("ledger.js", SCRIPT, include_str!("ledger.js")),
    ("main.js", SCRIPT, include_str!("main.js")),
    ("policy.js", SCRIPT, include_str!("policy.js")),
    ("records.js", SCRIPT, include_str!("records.js")),
    ("timeline.js", SCRIPT, include_str!("timeline.js")),
];

pub fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    let to_console = get(async || Redirect::temporary("console/"));
    let router = Router::new().route("/", to_console.clone()).route("/console", to_console);
    FILES.iter().fold(router, |router, &(name, media_type, text)| {
        let headers = [
            (CONTENT_TYPE, media_type),
            (CONTENT_SECURITY_POLICY, POLICY),
            (X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (REFERRER_POLICY, "same-origin"),
            (CACHE_CONTROL, "no-cache"),
        ];
        router.route(&format!("/console/{name}"), get((headers, text)))
    })
}
