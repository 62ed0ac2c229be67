//! Jina's search API.

use http::StatusCode;

use super::{Auth, Cause, Failure, Found, Outgoing, Provider, Query, Rate, Reply, Route};

const NO_MATCHES: u64 = 42206;

pub(super) static ROUTE: Route = Route {
    provider: Provider::Jina,
    label: "jina",
    origin: Some("https://s.jina.ai"),
    auth: Auth::Bearer,
    rate: Rate::new(100, 10),
    request: |query| Ok(request(query)),
    parse,
};

fn request(query: &Query) -> Outgoing {
    let text = query.domains.excluded().iter().fold(query.text.to_owned(), |text, host| format!("{text} -site:{host}"));
    let count = query.count.to_string();
    let mut pairs = vec![("q", text.as_str()), ("count", &count)];
    pairs.extend(query.domains.included().into_iter().map(|host| ("site", host)));
    Outgoing::get("/", &pairs)
        .header("x-respond-with", "no-content")
        .warning_if(query.recency.is_some(), "cannot honour recencyFilter, so the results may be of any age")
}

fn parse(reply: &Reply) -> Result<Found, Failure> {
    let body = reply.value();
    if body["status"] == NO_MATCHES {
        return Ok(Found::default());
    }
    // The body's own code can report a failure under HTTP 200.
    let code = body["code"].as_u64().and_then(|code| StatusCode::from_u16(code.try_into().ok()?).ok());
    if let Some(code) = code.filter(|code| !code.is_success()) {
        return Err(reply.failure().because(Cause::of_status(code)));
    }
    Found::from_list(&reply.success()?["data"], &["description"], &["date"])
}
