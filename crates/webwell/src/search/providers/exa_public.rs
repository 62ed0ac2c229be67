//! Exa without a key: one tool call to its public MCP server.

use std::time::Duration;

use serde_json::{Value, json};

use super::{
    Auth, Cause, Failure, Found, Outgoing, Provider, Query, Rate, Reply, Route, SearchHit, exa, without_absent,
};

const PAUSE_AFTER_LIMIT: Duration = Duration::from_mins(1);
const TEXT_CHARS: usize = 1000;

pub(super) static ROUTE: Route = Route {
    provider: Provider::Exa,
    label: "exa (keyless)",
    origin: Some("https://mcp.exa.ai"),
    auth: Auth::None,
    rate: Rate::new(500, 5),
    request: |query| Ok(request(query)),
    parse,
};

fn request(query: &Query) -> Outgoing {
    let (tool, arguments) = if query.recency.is_none() && query.domains.is_empty() {
        ("web_search_exa", json!({"query": query.text, "numResults": query.count}))
    } else {
        let mut arguments = exa::fields(query);
        arguments["enableHighlights"] = true.into();
        arguments["textMaxCharacters"] = TEXT_CHARS.into();
        ("web_search_advanced_exa", without_absent(arguments))
    };
    let call =
        json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}});
    Outgoing::post_json(&format!("/mcp?tools={tool}"), call).header("accept", "application/json, text/event-stream")
}

fn parse(reply: &Reply) -> Result<Found, Failure> {
    let limited = |pause: Option<Duration>| Failure {
        pause: pause.or(Some(PAUSE_AFTER_LIMIT)),
        ..Failure::new(Cause::Blocked, "its free limit is reached")
    };
    if !reply.status.is_success() {
        let failure = reply.failure();
        return Err(if failure.cause == Cause::SlowDown { limited(failure.pause) } else { failure });
    }
    let message = rpc_reply(reply).ok_or_else(|| Failure::malformed("it holds no JSON-RPC reply"))?;
    let result = &message["result"];
    let payload = result["content"][0]["text"].as_str();
    let error = match &message["error"] {
        Value::Null => (result["isError"] == true).then_some(payload),
        error => Some(error["message"].as_str()),
    };
    let error = error.map(|text| text.unwrap_or("it reported an error"));
    if result["_meta"]["ai.exa/rateLimited"] == true || error.is_some_and(|text| text.contains("free MCP rate limit")) {
        return Err(limited(None));
    }
    if let Some(text) = error {
        return Err(Failure::new(Cause::Other, text));
    }
    let payload = payload.ok_or_else(|| Failure::malformed("the tool's result has no text"))?.trim();
    if payload.starts_with("No search results found") {
        return Ok(Found::default());
    }
    match serde_json::from_str::<Value>(payload) {
        Ok(body) if body.is_object() && body["results"].is_null() && body["error"].is_null() => Ok(Found::default()),
        Ok(body) => exa::results(&body),
        Err(_) => blocks(payload),
    }
}

/// The reply is the body itself, or one event of a stream that may carry notifications too.
fn rpc_reply(reply: &Reply) -> Option<Value> {
    let is_reply = |message: &Value| message.get("result").or_else(|| message.get("error")).is_some();
    if is_reply(reply.value()) {
        return Some(reply.value().clone());
    }
    let stream = String::from_utf8_lossy(&reply.body).replace("\r\n", "\n");
    stream.split("\n\n").find_map(|event| {
        let data: Vec<_> = event.lines().filter_map(|line| line.strip_prefix("data:")).collect();
        serde_json::from_str(&data.join("\n")).ok().filter(is_reply)
    })
}

/// Splits only where a title follows the rule, since an excerpt can hold a rule of its own.
fn blocks(payload: &str) -> Result<Found, Failure> {
    let listing = payload.strip_prefix("Title:").unwrap_or_default();
    let hits: Vec<_> = listing.split("\n\n---\n\nTitle:").filter_map(block).collect();
    if hits.is_empty() {
        return Err(Failure::malformed("its text lists no result"));
    }
    Ok(Found { hits, ..Found::default() })
}

fn block(text: &str) -> Option<SearchHit> {
    let excerpt = ["\nHighlights:", "\nText:"].iter().filter_map(|mark| text.split_once(mark));
    let (head, snippet) = excerpt.min_by_key(|(head, _)| head.len()).unwrap_or((text, ""));
    let stated = |value: &str| Some(value.trim().to_owned()).filter(|value| value != "N/A");
    let field = |name: &str| head.lines().skip(1).find_map(|line| line.strip_prefix(name)).and_then(stated);
    Some(SearchHit {
        title: head.lines().next().and_then(stated).unwrap_or_default(),
        url: field("URL:")?,
        snippet: stated(snippet).unwrap_or_default(),
        published: field("Published:"),
    })
}
