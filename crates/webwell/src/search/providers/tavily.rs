//! Tavily's search API.

use serde_json::json;

use super::{Auth, Cause, Failure, Found, Outgoing, Provider, Query, Rate, Reply, Route, text_of};

const MAX_CHARS: usize = 400;

pub(super) static ROUTE: Route = Route {
    provider: Provider::Tavily,
    label: "tavily",
    origin: Some("https://api.tavily.com"),
    auth: Auth::Bearer,
    rate: Rate::new(100, 10),
    request,
    parse,
};

fn request(query: &Query) -> Result<Outgoing, Failure> {
    let body = json!({
        "query": query.within(MAX_CHARS)?,
        "max_results": query.count,
        "search_depth": "basic",
        "include_answer": "basic",
        "time_range": query.recency,
        "include_domains": query.domains.included(),
        "exclude_domains": query.domains.excluded(),
    });
    Ok(Outgoing::post_json("/search", body))
}

fn parse(reply: &Reply) -> Result<Found, Failure> {
    let body = reply.success().map_err(|failure| match reply.status.as_u16() {
        403 => failure.because(Cause::BadKey),
        432 | 433 => failure.because(Cause::NoCredit),
        _ => failure,
    })?;
    let found = Found::from_list(&body["results"], &["content"], &["published_date"])?;
    Ok(Found { answer: text_of(&body["answer"]).unwrap_or_default(), ..found })
}
