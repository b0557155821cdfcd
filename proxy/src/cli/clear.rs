//! `holdshort clear`: signs a clearance, and prints it or posts it.

use std::io::{Write as _, stdout};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use clap::ArgGroup;
use holdshort_policy::clearance::{Audience, Claims, Scope, Verdict, sign};
use holdshort_policy::digest::Digest;
use holdshort_policy::time::parse_duration;
use http::{Request, Uri};

use super::client;
use crate::guardrails::claims::claims;
use crate::keyfile;

#[derive(clap::Args)]
#[command(group(ArgGroup::new("covers").required(true).multiple(true)))]
pub struct Args {
    /// The guardrail's private key
    #[arg(long, value_name = "FILE")]
    key: PathBuf,
    /// The guardrail's name in the policy
    #[arg(long, value_name = "NAME")]
    guardrail: String,
    /// The run that it covers
    #[arg(long, value_name = "ID", group = "covers")]
    run: Option<String>,
    /// The idempotency key that it covers
    #[arg(long, value_name = "KEY", group = "covers")]
    idempotency_key: Option<String>,
    /// The digest of the request that it covers
    #[arg(long, value_name = "DIGEST", group = "covers")]
    request: Option<Digest>,
    /// Sign a deny instead of an allow
    #[arg(long)]
    deny: bool,
    /// End the run instead of allowing it
    #[arg(long, conflicts_with_all = ["deny", "idempotency_key", "request"])]
    end: bool,
    /// The reason, which the caller sees after a deny
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
    /// The policy's audience
    #[arg(long, value_name = "NAME", default_value = "holdshort")]
    audience: String,
    /// How long an allow lasts
    #[arg(long, value_name = "TIME", default_value = "5m", value_parser = parse_duration)]
    ttl: Duration,
    /// Post it to this control API instead of printing it
    #[arg(long, value_name = "URL")]
    control: Option<Uri>,
}

pub async fn post(control: &Uri, token: String) -> Result<()> {
    client::call(control, Request::builder().method("POST"), "/v1/clearances", token).await?;
    Ok(())
}

pub async fn run(args: Args) -> Result<()> {
    let key = keyfile::read_signing_key(&args.key)?;
    let verdict = match (args.deny, args.end) {
        (true, _) => Verdict::Deny,
        (_, true) => Verdict::End,
        _ => Verdict::Allow,
    };
    let (run, idempotency_key) = (args.run.map(Arc::from), args.idempotency_key.map(Arc::from));
    let scope = Scope { run, key: idempotency_key, request: args.request };
    let claims = Claims {
        aud: Audience::One(args.audience),
        reason: args.reason.map(Arc::from),
        ..claims(&args.guardrail, verdict, scope, args.ttl)
    };
    claims.check().map_err(|why| anyhow!("the clearance would be refused: {why}"))?;
    let token = sign(&claims, &key)?;
    match args.control {
        None => writeln!(stdout(), "{token}")?,
        Some(control) => {
            post(&control, token).await?;
            writeln!(stdout(), "The {verdict} is recorded.")?;
        }
    }
    Ok(())
}
