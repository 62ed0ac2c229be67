//! An agent that uses Webwell's tools, for any OpenAI-compatible endpoint.
//!
//! ```text
//! cargo run --example agent                        five agents in turn, each with another policy
//! cargo run --example agent -- "What is a tuple?"  one agent with search and fetch
//! ```
//!
//! The loop is in `agent.rs`. With no endpoint set, or with `--offline`, the model and the web are stand-ins.

mod agent;
mod endpoint;
mod model;
mod offline;
mod recorder;
mod scenarios;
mod screen;

use std::process::ExitCode;

use clap::Parser;
use webwell::{Builder, SettingsStore, Webwell};

use agent::Agent;
use endpoint::Endpoint;
use model::Model;
use offline::Offline;

const PDF_WORKER: &str = "--pdf-worker";

/// Answers a question with web search and fetch, or with no question shows five fetch policies.
#[derive(Parser)]
struct Arguments {
    /// What to ask
    question: Vec<String>,
    /// Use the scripted model and the sample pages, even if an endpoint is set
    #[arg(long)]
    offline: bool,
    /// Most replies from the model for one question
    #[arg(long, default_value_t = 8, value_parser = clap::value_parser!(u32).range(1..))]
    max_steps: u32,
}

/// What the agents of one run have in common.
struct World {
    model: Model,
    /// The options that every agent starts from.
    builder: Builder,
    offline: Option<Offline>,
    max_steps: u32,
}

fn main() -> ExitCode {
    // The model chooses the URLs, so each PDF is read in a copy of this program that a hostile file may crash.
    if std::env::args_os().nth(1).is_some_and(|word| word == PDF_WORKER) {
        return webwell::extract::serve_pdf_worker();
    }
    let arguments = Arguments::parse();
    // Before any thread starts, because a .env file changes the environment.
    let endpoint = if arguments.offline { Ok(None) } else { Endpoint::from_environment() };
    match endpoint.and_then(|endpoint| run(&arguments, endpoint)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {}", screen::harmless(&format!("{error:#}")));
            ExitCode::FAILURE
        }
    }
}

#[tokio::main]
async fn run(arguments: &Arguments, endpoint: Option<Endpoint>) -> anyhow::Result<()> {
    let builder = Webwell::builder().pdf_worker(std::env::current_exe()?, [PDF_WORKER]);
    let max_steps = arguments.max_steps;
    let mut world = if let Some(endpoint) = endpoint {
        screen::line(&format!("Model: {} at {}", endpoint.model, endpoint.url.origin().ascii_serialization()))?;
        World { model: Model::new(endpoint)?, builder, offline: None, max_steps }
    } else {
        screen::line("Offline: a scripted model and sample pages, with the real loop and the real tools.")?;
        screen::line("Set OPENAI_API_KEY, OPENAI_BASE_URL and OPENAI_MODEL to use a real model and the real web.")?;
        let offline = Offline::start().await?;
        let (model, builder) = (Model::new(offline.endpoint()?)?, offline.confine(builder)?);
        World { model, builder, offline: Some(offline), max_steps }
    };
    if arguments.question.is_empty() {
        return scenarios::run(&world).await;
    }
    if world.offline.is_none() {
        // The same provider, keys and options as the `webwell` command.
        world.builder = world.builder.settings(SettingsStore::open(SettingsStore::default_home()?)?).environment();
    }
    let tools = world.builder.default_option("enable_cache", true).build()?.tools();
    Agent::new(&world.model, tools, max_steps).ask(&arguments.question.join(" ")).await.map(drop)
}
