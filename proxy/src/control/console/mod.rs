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

macro_rules! embed {
    ($($name:literal),*) => { &[$(($name, include_str!($name))),*] };
}

const FILES: &[(&str, &str)] = embed! {
    "index.html", "icon.svg", "base.css", "pages.css", "api.js", "confirm.js", "decisions.js", "dom.js",
    "halts.js", "holds.js", "ledger.js", "main.js", "policy.js", "records.js", "timeline.js",
    "runs.js", "search.js", "shadow.js", "sign-in.js"
};

pub fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    let to_console = get(async || Redirect::temporary("console/"));
    let router = Router::new().route("/", to_console.clone()).route("/console", to_console);
    FILES.iter().fold(router, |router, &(name, text)| {
        let (name, media_type) = match name.rsplit('.').next() {
            Some("html") => ("", "text/html; charset=utf-8"),
            Some("svg") => (name, "image/svg+xml"),
            Some("css") => (name, "text/css; charset=utf-8"),
            _ => (name, "text/javascript; charset=utf-8"),
        };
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
