//! DeepSeek's search and fetch tools, which share one key and one fixed address.

use jiff::Timestamp;
use jiff::tz::Offset;
use serde_json::json;
use url::Url;

use super::{Auth, Cause, Failure, Found, Outgoing, Provider, Query, Rate, Reply, Route};

const MAX_CHARS: usize = 128;
/// The service's dates are midnight in Beijing, written in UTC.
const BEIJING: Offset = Offset::constant(8);

pub(in crate::search) static ROUTE: Route = Route {
    provider: Provider::DeepSeek,
    label: "deepseek",
    origin: Some("https://api.deepseek.com"),
    auth: Auth::Bearer,
    rate: Rate::new(200, 1),
    request,
    parse,
};

fn request(query: &Query) -> Result<Outgoing, Failure> {
    let mut text = query.domains.with_operators(query.text, "-");
    if let Some(day) = query.since() {
        text = format!("{text} after:{day}");
    }
    let length = text.chars().count();
    if length > MAX_CHARS {
        let detail = format!("it takes 1 to {MAX_CHARS} characters, filters included, and this query has {length}");
        return Err(Failure::new(Cause::QueryTooLong, detail));
    }
    Ok(Outgoing::post_json("/v1/tools/search", json!({"query": text, "count": query.count, "need_content": false})))
}

fn parse(reply: &Reply) -> Result<Found, Failure> {
    let mut found = Found::from_list(&reply.success()?["results"], &["summary", "snippet"], &["date"])?;
    for date in found.hits.iter_mut().filter_map(|hit| hit.published.as_mut()) {
        if let Ok(instant) = date.parse::<Timestamp>() {
            *date = BEIJING.to_datetime(instant).date().to_string();
        }
    }
    Ok(found)
}

pub(in crate::search) fn fetch_request(url: &Url) -> Outgoing {
    Outgoing::post_json("/v1/tools/fetch", json!({"url": url}))
}

/// The page's title and its Markdown.
pub(in crate::search) fn parse_page(reply: &Reply) -> Result<(String, String), Failure> {
    let body = reply.success().map_err(|failure| {
        let meaning = match reply.status.as_u16() {
            403 => "its policy refuses this URL",
            404 => "it found nothing usable there, and it cannot read PDFs or images",
            _ => return failure,
        };
        Failure::new(Cause::Rejected, format!("{meaning} ({})", failure.detail))
    })?;
    let content = body["content"].as_str().ok_or_else(|| Failure::malformed("it has no content"))?;
    Ok((body["title"].as_str().unwrap_or_default().to_owned(), content.to_owned()))
}
