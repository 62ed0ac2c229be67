//! The library's three calls, behind a pipe: a request on each line of input, and its record on each line of output.
//!
//! ```text
//! {"fetch": {"url": "https://www.rust-lang.org/", "limit": 500}}
//! {"fetch": {"response_id": "<from the line before>", "offset": 500}}
//! {"fetch_batch": [{"url": "https://docs.rs/"}, {"url": "https://crates.io/"}]}
//! {"search": {"queries": ["async drop"], "num_results": 3}}
//! ```
//!
//! Run it with `cargo run -p webwell --example json_lines`. It uses the same settings and variables as the command.

use std::io::{self, Write};
use std::process::ExitCode;

use serde::Deserialize;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader};
use webwell::{FetchRequest, SearchRequest, SettingsStore, Webwell};

const PDF_WORKER: &str = "--pdf-worker";

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    Fetch(FetchRequest),
    FetchBatch(Vec<FetchRequest>),
    Search(SearchRequest),
}

fn main() -> ExitCode {
    // Each PDF is read in a copy of this program, so that a hostile file cannot crash this one.
    if std::env::args_os().nth(1).is_some_and(|word| word == PDF_WORKER) {
        return webwell::extract::serve_pdf_worker();
    }
    if let Err(error) = answer_each_line() {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

#[tokio::main]
async fn answer_each_line() -> Result<(), Box<dyn std::error::Error>> {
    let webwell = Webwell::builder()
        .settings(SettingsStore::open(SettingsStore::default_home()?)?)
        .environment()
        .pdf_worker(std::env::current_exe()?, [PDF_WORKER])
        .build()?;
    let mut lines = BufReader::new(tokio::io::stdin()).lines();
    while let Some(line) = lines.next_line().await? {
        let record = match serde_json::from_str(&line) {
            Ok(request) => answer(&webwell, request).await,
            Err(error) => json!({"error": format!("INVALID_ARGS: {error}")}),
        };
        writeln!(io::stdout(), "{record}")?;
    }
    Ok(())
}

/// A failed fetch or search is a record like any other, with its `error` set.
async fn answer(webwell: &Webwell, request: Request) -> Value {
    match request {
        Request::Fetch(request) => json!(webwell.fetch(request).await),
        Request::Search(request) => json!(webwell.search(request).await),
        Request::FetchBatch(requests) => match webwell.fetch_batch(requests).await {
            Ok(batch) => json!(batch),
            Err(error) => json!({"error": error.to_string()}),
        },
    }
}
