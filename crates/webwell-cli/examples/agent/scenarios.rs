//! Five agents, each with another fetch policy. Offline, where the model is predictable, every tool result is checked.

use std::time::Duration;

use anyhow::ensure;
use serde_json::Value;
use webwell::{Builder, ToolOutput};

use crate::agent::Agent;
use crate::recorder::Recorder;
use crate::{World, screen};

const USER_AGENT: &str = "webwell-example-agent/1.0";
const MIB: usize = 1 << 20;

pub(crate) async fn run(world: &World) -> anyhow::Result<()> {
    // The sample site has no certificate for other people's names.
    let scheme = if world.offline.is_some() { "http" } else { "https" };
    let (python, example) = (format!("{scheme}://www.python.org/"), format!("{scheme}://example.com/"));
    let base = || world.builder.clone().timeout(Duration::from_secs(10));

    let policy = base().user_agent(USER_AGENT).max_content_length(4000).max_response_bytes(MIB).max_redirects(3);
    let mut scene =
        Scene::new(world, "1. Default: 10 s, its own user agent, 4,000 characters, 1 MiB, 3 redirects", policy)?;
    scene.ask(&format!("Read {scheme}://python.org/ and sum it up."), &[Expect::Cut(&python, 4000)]).await?;
    scene.ask("Read that page again, with max_length 200.", &[Expect::Cut(&python, 200)]).await?;
    if let Some(offline) = &world.offline {
        ensure!(offline.user_agents() == [USER_AGENT; 4], "each hop should have carried the agent's own user agent");
    }

    let policy = base().enable_cache(true).cache_ttl_seconds(120).cache_max_bytes(2 * MIB);
    let mut scene = Scene::new(world, "2. Cached: 120 s, 2 MiB", policy)?;
    scene.ask(&format!("Read {example} and sum it up."), &[Expect::Fresh(&example)]).await?;
    scene.ask("Fetch that same URL again. Did it come from the cache?", &[Expect::Cached(&example)]).await?;

    let mut scene = Scene::new(world, "3. Allow list: python.org", base().allowed_domains(["python.org"]))?;
    let expected = [Expect::Fresh(&python), Expect::Refused("BLOCKED_URL")];
    scene.ask(&format!("Read {python} and {example} and tell me what happened."), &expected).await?;

    let mut scene = Scene::new(world, "4. Block list: example.com", base().blocked_domains(["example.com"]))?;
    let expected = [Expect::Refused("BLOCKED_URL"), Expect::Fresh(&python)];
    scene.ask(&format!("Read {example} and {python} and tell me what happened."), &expected).await?;

    let recorder = Recorder::default();
    let mut scene =
        Scene::new(world, "5. Address guard, above a dialer that only records", base().dialer(recorder.clone()))?;
    let question = "Read http://127.0.0.1/ and http://169.254.169.254/latest/meta-data/ and http://10.0.0.1/ \
        and tell me what happened.";
    scene.ask(question, &[Expect::Refused("SSRF_BLOCKED_URL"); 3]).await?;
    let attempts = recorder.attempts();
    screen::line(&format!("\nConnections asked of the dialer: {}", attempts.len()))?;
    if world.offline.is_some() {
        ensure!(attempts.is_empty(), "the guard let through {attempts:?}");
        screen::line("Every tool result was as expected.")?;
    }
    Ok(())
}

struct Scene<'a> {
    agent: Agent<'a>,
    is_scripted: bool,
}

impl<'a> Scene<'a> {
    fn new(world: &'a World, title: &str, policy: Builder) -> anyhow::Result<Self> {
        screen::line(&format!("\n== {title}"))?;
        let tools = policy.build()?.tools().only(["web_fetch"])?;
        Ok(Self { agent: Agent::new(&world.model, tools, world.max_steps), is_scripted: world.offline.is_some() })
    }

    async fn ask(&mut self, question: &str, expected: &[Expect<'_>]) -> anyhow::Result<()> {
        let outputs = self.agent.ask(question).await?;
        let met = outputs.len() == expected.len() && expected.iter().zip(&outputs).all(|(one, got)| one.is_met_by(got));
        ensure!(met || !self.is_scripted, "the tool results should have been {expected:?}");
        Ok(())
    }
}

/// What a fetch should give. Each URL is the final one.
#[derive(Debug, Clone, Copy)]
enum Expect<'a> {
    Fresh(&'a str),
    Cached(&'a str),
    /// The start of a longer page, in at most this many characters.
    Cut(&'a str, usize),
    Refused(&'a str),
}

impl Expect<'_> {
    fn is_met_by(self, output: &ToolOutput) -> bool {
        let record: &Value = &output.record;
        let length = record["content"].as_str().unwrap_or_default().chars().count();
        let is_page = |url: &str| output.error.is_none() && record["url"] == url && length > 0;
        match self {
            Self::Fresh(url) => is_page(url) && record["cached"] == false,
            Self::Cached(url) => is_page(url) && record["cached"] == true,
            Self::Cut(url, most) => is_page(url) && length <= most && !record["next_offset"].is_null(),
            Self::Refused(code) => output.error.as_ref().is_some_and(|error| error.code().as_str() == code),
        }
    }
}
