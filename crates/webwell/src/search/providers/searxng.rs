//! A SearXNG instance's JSON output.

use http::StatusCode;

use super::{Auth, Cause, Failure, Found, Outgoing, Provider, Query, Rate, Reply, Route, text_of};

pub(super) static ROUTE: Route = Route {
    provider: Provider::Searxng,
    label: "searxng",
    origin: None,
    auth: Auth::None,
    rate: Rate::UNLIMITED,
    request: |query| Ok(request(query)),
    parse,
};

fn request(query: &Query) -> Outgoing {
    let text = query.domains.with_operators(query.text, "-");
    let mut pairs = vec![("q", text.as_str()), ("format", "json")];
    pairs.extend(query.recency.map(|recency| ("time_range", recency.as_str())));
    Outgoing::get("/search", &pairs)
}

fn parse(reply: &Reply) -> Result<Found, Failure> {
    if reply.status == StatusCode::FORBIDDEN {
        let detail =
            "HTTP 403: the instance has JSON output switched off; add json to search.formats in its settings.yml";
        return Err(Failure::new(Cause::Other, detail));
    }
    let body = reply.success()?;
    let found = Found::from_list(&body["results"], &["content"], &["publishedDate"])?;
    let first = &body["answers"][0];
    let answer = text_of(&first["answer"]).or_else(|| text_of(first)).unwrap_or_default();
    // An instance whose engines are all blocked says so only here, beside an empty list.
    let silent: Vec<_> = body["unresponsive_engines"].as_array().into_iter().flatten().filter_map(text_of).collect();
    if found.hits.is_empty() && answer.is_empty() && !silent.is_empty() {
        return Err(Failure::new(Cause::Rejected, format!("no results, and engines failed: {}", silent.join(", "))));
    }
    Ok(Found { answer, ..found })
}
