//! Recognises a credential by the name that it goes under, or by its shape.

use std::borrow::Cow;
use std::sync::LazyLock;

use holdshort_policy::rules::HIDDEN;
use regex::{Captures, Regex};

use crate::http::credentials;

/// A name that ends in one of these, whatever its case and punctuation, is a credential's.
const SECRET_ENDINGS: &str = "accesskey accountkey apikey assertion authorization cardnumber \
    codeverifier cookie cookies credential credentials cvc cvv encryptionkey jsessionid jwt \
    passcode passphrase passwd password privatekey secret secretkey signature signingkey token";
/// So is a name with one of these anywhere in it, such as `password_confirmation` or `SecretString`.
const SECRET_PARTS: &str = "apikeys passphrase passwd password secretkey secrets secretvalue";
/// So are these whole names, although other words end as they do.
const SECRET_NAMES: [&str; 5] = ["otp", "pass", "pin", "pwd", "totp"];
/// These name other things too, so their values are hidden only if they look random.
const DOUBTFUL_ENDINGS: &str = "auth code key pass pwd session sessionid sid sig ticket";
/// Each of these lets its holder act as a run, under a clearance or in a session.
const BEARER_HEADERS: [&str; 3] = ["idempotency-key", "mcp-session-id", "x-trial-id"];

/// Credentials that can be told from their own text. Their groups are not part of the secret.
/// No pattern may run over many other matches and then fail, or a search would take quadratic time.
const SHAPES: [&str; 13] = [
    r"-----BEGIN [A-Z ]*PRIVATE KEY-----(?s:.*?)(?:-----END [A-Z ]*PRIVATE KEY-----|$)",
    r"(?-u:\b)eyJ[A-Za-z0-9_-]{12,}(?:\.[A-Za-z0-9_-]+)*",
    r"run-[0-9a-f]{32}",
    r"(?-u:\b)(?:[sr]k[-_]|gh[pousr]_|github_pat_|glpat-|whsec_|xox[a-z]-)[A-Za-z0-9_-]{16,}",
    r"(?-u:\b)(?:hf_|npm_|AIza|pypi-|ya29\.)[A-Za-z0-9_-]{30,}",
    r"(?-u:\b)A[KS]IA[A-Z0-9]{16}(?-u:\b)",
    r#"(://)[^/?#\x00-\x20"'<>]+(@)"#,
    r"((?i-u:bearer) +)[A-Za-z0-9._~+/=-]{16,}",
    r#"((?i-u:authorization)["']?: *["']?[A-Za-z]+ +)[A-Za-z0-9._~+/=-]+"#,
    r#"((?i-u:cookie): *)[A-Za-z0-9_.-]+=[^\r\n"']+"#,
    // Slack, Discord and Telegram put a secret in the path.
    r"(/services/T[A-Z0-9]+/B[A-Z0-9]+/)[A-Za-z0-9]+",
    r"(/api/webhooks/[0-9]+/)[A-Za-z0-9_-]+",
    r"(/bot)[0-9]+:[A-Za-z0-9_-]{30,}",
];

static SHAPE: LazyLock<Result<Regex, regex::Error>> =
    LazyLock::new(|| Regex::new(&SHAPES.join("|")));

/// A secret's name and its value, as shells, configuration files, code and XML write them. After a
/// colon, a bare value must have a digit, or the pattern would take prose and GraphQL's types.
static ASSIGNMENT: LazyLock<Result<Regex, regex::Error>> = LazyLock::new(|| {
    let names = SECRET_ENDINGS.split_whitespace().map(|it| it.replace("key", "[_-]?key"));
    let name = format!(r#"(?i-u:{})["']?"#, Vec::from_iter(names).join("|"));
    let bare = r#"[^\x00-\x20"'`&;,<>()$={}\[\]]"#;
    let forms = [
        r#"( *[:=] *")(?:[^"\\\r\n]|\\.)+(")"#.into(),
        r"( *[:=] *')[^'\r\n]+(')".into(),
        format!(r"(=){bare}(?:{bare}|=)*"),
        format!(r"( *[:=] *){bare}*[0-9](?:{bare}|=)*"),
        r"(>)[^<>\r\n]+(</)".into(),
    ];
    Regex::new(&format!("({name})(?:{})", forms.join("|")))
});

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Secrecy {
    #[default]
    Never,
    IfRandom,
    Always,
}

impl Secrecy {
    /// Of a header, a JSON key, or a form's field such as `user[password]`.
    pub fn of(name: &str) -> Self {
        let of_part = |part: &str| {
            let letters = part.chars().filter(char::is_ascii_alphanumeric);
            let part: String = letters.map(|it| it.to_ascii_lowercase()).collect();
            let ends_in = |list: &str| list.split_whitespace().any(|end| part.ends_with(end));
            let is_secret = ends_in(SECRET_ENDINGS)
                || SECRET_PARTS.split_whitespace().any(|word| part.contains(word))
                || SECRET_NAMES.contains(&&*part);
            match () {
                () if is_secret => Self::Always,
                () if ends_in(DOUBTFUL_ENDINGS) => Self::IfRandom,
                () => Self::Never,
            }
        };
        name.split('[').chain([name]).map(of_part).max().unwrap_or_default()
    }

    pub fn hides(self, value: &str) -> bool {
        let looks_random = || {
            value.len() >= 16
                && value.bytes().all(|byte| byte.is_ascii_graphic())
                && value.bytes().any(|byte| byte.is_ascii_digit())
        };
        !value.is_empty() && (self == Self::Always || self == Self::IfRandom && looks_random())
    }
}

pub fn is_secret_header(name: &str) -> bool {
    credentials::is_secret_header(name) || BEARER_HEADERS.contains(&name)
}

/// Keeps the groups of a match, and hides what lies between them.
fn hide_between_groups(found: &Captures<'_>) -> String {
    let (whole, mut text) = (found.get_match(), String::new());
    let mut end = whole.start();
    for group in found.iter().skip(1).flatten() {
        text += if group.start() > end { HIDDEN } else { "" };
        text += group.as_str();
        end = group.end();
    }
    text + if whole.end() > end { HIDDEN } else { "" }
}

/// Hides the credentials that can be recognised in any text.
pub fn hide_in_text(text: &str) -> Cow<'_, str> {
    let mut text = Cow::from(text);
    for pattern in [&*SHAPE, &*ASSIGNMENT] {
        let Ok(pattern) = pattern else { return HIDDEN.into() };
        if pattern.is_match(&text) {
            text = pattern.replace_all(&text, hide_between_groups).into_owned().into();
        }
    }
    text
}
