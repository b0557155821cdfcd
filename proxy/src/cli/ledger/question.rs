//! What `export` and `report` share when they answer a question about requests.

use std::io::{Write as _, stderr};

use anyhow::{Result, anyhow, bail};
use holdshort_ledger::evidence::filter::Filter;
use holdshort_ledger::evidence::requests::{Query, Row, Rows, parse_condition};

#[derive(clap::Args)]
pub struct QuestionArgs {
    /// Only the requests for which this CEL is true, such as 'sent && fields.amount > 100000'
    #[arg(long = "where", value_name = "CEL")]
    pub condition: Option<String>,
    #[command(flatten)]
    pub filter: Filter,
}

impl QuestionArgs {
    pub fn query(&self) -> Result<Query<'_>> {
        let condition = self.condition.as_deref().map(parse_condition).transpose();
        let condition = condition.map_err(|why| anyhow!("cannot use --where: {why}"))?;
        Query::new(&self.filter, condition)
    }
}

/// Gives the first row. With a misspelt field, having none would be a wrong answer, so that fails.
pub async fn first_row(rows: &mut Rows<'_>) -> Result<Option<Row>> {
    let first = rows.next().await?;
    if let (None, Some(message)) = (&first, rows.unknown_fields.first()) {
        bail!("cannot use --where: {message}");
    }
    for message in rows.unknown_fields.iter().chain(&rows.warnings) {
        writeln!(stderr(), "holdshort: {message}")?;
    }
    Ok(first)
}
