//! The fuzzer's way in to the reply parsers. Only `cargo fuzz` compiles it.

use bytes::Bytes;
use http::Response;

use super::domains::DomainFilter;
use super::providers::{Query, Reply, deepseek, routes};
use super::tidy::tidy;
use super::{QueryResult, text};
use crate::guard::Policy;
use crate::options::Options;
use crate::{Provider, SettingsStore};

/// Reads a status, header lines, a blank line and a body as each provider's reply.
///
/// # Panics
///
/// If a match that is kept could pose as another, or is one that the policy refuses.
pub fn read_as_every_provider(message: &[u8]) {
    let Some(reply) = response(message).map(Reply::new) else { return };
    let variables = Provider::ALL.iter().filter_map(|provider| Some((provider.key_variable()?, "canary-key")));
    let variables = variables.chain([("SEARXNG_BASE_URL", "http://searxng.test")]);
    let settings = SettingsStore::in_memory().with_env(variables).expect("they are well formed").current();
    let policy = Policy::new(&Options::parse(&serde_json::Map::new()).expect("the defaults are valid"));
    let query = Query { text: "tides", count: 5, recency: None, domains: &DomainFilter::default() };

    drop(deepseek::parse_page(&reply));
    for route in routes(Provider::Auto, &settings).into_iter().chain([&deepseek::ROUTE]) {
        let Ok(found) = (route.parse)(&reply) else { continue };
        let tidied = tidy(found, &query, &policy, &settings);
        for hit in &tidied.hits {
            assert!(crate::guard::parse_url(&hit.url).and_then(|url| policy.decide(&url)).is_ok());
            assert!([&hit.title, &hit.url, &hit.snippet].iter().all(|field| !field.contains(char::is_control)));
        }
        let text = text::whole(&QueryResult { answer: tidied.answer, results: tidied.hits, ..QueryResult::default() });
        assert!(!text.contains("canary-key"));
    }
}

fn response(message: &[u8]) -> Option<Response<Bytes>> {
    let blank = message.windows(2).position(|pair| pair == b"\n\n")?;
    let mut lines = str::from_utf8(&message[..blank]).ok()?.lines();
    let head = Response::builder().status(lines.next()?);
    let head =
        lines.filter_map(|line| line.split_once(": ")).fold(head, |head, (name, value)| head.header(name, value));
    head.body(Bytes::copy_from_slice(&message[blank + 2..])).ok()
}
