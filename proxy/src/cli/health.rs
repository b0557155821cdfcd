//! `holdshort health`: a readiness check for an image that has no shell and no curl.

use std::io::{Write as _, stdout};

use anyhow::Result;
use http::{Request, Uri};

use super::client::{self, DEFAULT_CONTROL};

#[derive(clap::Args)]
pub struct Args {
    /// The sidecar's control API
    #[arg(long, env = "HOLDSHORT_CONTROL_URL", value_name = "URL", default_value = DEFAULT_CONTROL)]
    control: Uri,
}

pub async fn run(args: &Args) -> Result<()> {
    let response =
        client::call(&args.control, Request::builder(), "/readyz", String::new()).await?;
    Ok(stdout().write_all(&response)?)
}
