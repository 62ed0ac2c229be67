//! Exa's search API, with a key.

use serde_json::{Value, json};

use super::{Auth, Failure, Found, Outgoing, Provider, Query, Rate, Route};

pub(super) static ROUTE: Route = Route {
    provider: Provider::Exa,
    label: "exa",
    origin: Some("https://api.exa.ai"),
    auth: Auth::Header("x-api-key"),
    rate: Rate::new(100, 5),
    request: |query| {
        let mut body = fields(query);
        body["contents"] = json!({"highlights": true});
        Ok(Outgoing::post_json("/search", body))
    },
    parse: |reply| results(reply.success()?),
};

/// The fields that the API and the public route's advanced tool have in common.
pub(super) fn fields(query: &Query) -> Value {
    json!({
        "query": query.text,
        "type": "auto",
        "numResults": query.count,
        "includeDomains": query.domains.included(),
        "excludeDomains": query.domains.excluded(),
        "startPublishedDate": query.since().map(|day| format!("{day}T00:00:00.000Z")),
    })
}

pub(super) fn results(body: &Value) -> Result<Found, Failure> {
    Found::from_list(&body["results"], &["highlights", "summary", "text"], &["publishedDate"])
}
