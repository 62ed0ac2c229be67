//! A search, front to back: settings, switch, filters, providers, merging, store.

mod domains;
mod exchange;
mod failure;
#[cfg(fuzzing)]
pub(crate) mod fuzzing;
mod providers;
mod request;
mod result;
mod searcher;
mod text;
mod tidy;

use std::sync::Arc;

use futures_util::future::join_all;
use tokio::time::Instant;
use url::Url;

use self::providers::Query;
pub(crate) use self::request::{MAX_QUERIES, MAX_RESULTS};
pub use self::request::{Recency, SearchRequest};
pub use self::result::{QueryResult, SearchHit, SearchResult};
pub(crate) use self::searcher::Searcher;
pub(crate) use self::text::reply;
use crate::client::Engine;
use crate::page::{Failure, Head, Hop, Outcome, Page};
use crate::{Document, Error, Provider, Settings, Webwell, filter, tools};

impl Webwell {
    /// Searches the web. A failure is a value: see [`SearchResult::error`].
    ///
    /// ```no_run
    /// # #[tokio::main] async fn main() -> Result<(), webwell::Error> {
    /// let webwell = webwell::Webwell::builder().build()?;
    /// let found = webwell.search("how tides work").await;
    /// if let Some(error) = found.error {
    ///     return Err(error);
    /// }
    /// for hit in &found.queries[0].results {
    ///     println!("{} {}", hit.url, hit.title);
    /// }
    /// # Ok(()) }
    /// ```
    pub async fn search(&self, request: impl Into<SearchRequest>) -> SearchResult {
        let engine = &self.engine;
        let deadline = Instant::now() + engine.options.timeout;
        let settings = engine.settings.current();
        if !settings.search_enabled() {
            return tools::switched_off(tools::SEARCH).into();
        }
        let mut call = filter::before(&engine.filters, request.into()).await;
        let outcome = match call.ended.take() {
            Some(ended) => ended,
            None => call.request.cancel.run(engine.ask(&call.request, &settings, deadline)).await.flatten(),
        };
        let mut result = call.after(outcome.unwrap_or_else(SearchResult::from)).await;
        // Stored last, so that paging cannot bring back what a filter removed.
        if result.error.is_none() {
            let provider = result.queries.first().map_or(Provider::Auto, |query| query.provider);
            let entries = result.queries.iter().map(entry).collect();
            result.response_id = self.store.put(entries, provider).await.unwrap_or_default();
        }
        result
    }
}

impl Engine {
    async fn ask(
        &self,
        request: &SearchRequest,
        settings: &Settings,
        deadline: Instant,
    ) -> Result<SearchResult, Error> {
        let domains = &request.check(settings)?;
        let provider = request.provider.unwrap_or(settings.provider());
        let count = request.num_results.unwrap_or(request::DEFAULT_RESULTS);
        let answers = join_all(request.queries.iter().map(|text| async move {
            let query = Query { text: text.trim(), count, recency: request.recency, domains };
            self.searcher.answer(&query, provider, settings, deadline).await
        }));

        let mut result = SearchResult::default();
        for (answer, warnings) in answers.await {
            result.queries.push(answer);
            for warning in warnings {
                if !result.warnings.contains(&warning) {
                    result.warnings.push(warning);
                }
            }
        }
        let errors: Option<Vec<_>> = result.queries.iter().map(|query| query.error.clone()).collect();
        result.error = errors.map(|errors| searcher::combine("every query failed", errors));
        Ok(result)
    }
}

/// One query's text as a page. Its hops are the matches, so that a client with another policy judges them afresh.
fn entry(query: &QueryResult) -> Outcome {
    if let Some(error) = &query.error {
        return Err(Failure::at("", error.clone()));
    }
    let mut document = Document::default();
    document.title = format!("Search: {}", text::label(query));
    document.content = text::whole(query);
    let urls = query.results.iter().filter_map(|hit| Url::parse(&hit.url).ok());
    let head = Head { content_type: "text/markdown".to_owned(), ..Head::default() };
    Ok(Arc::new(Page::new(head, document, urls.map(|url| Hop { url, address: None }).collect())))
}
