//! A fetch, front to back: settings, switch, filters, policy, cache, download, store, slice.

mod convert;
mod download;
mod forge;
mod rendering;
mod request;
mod result;
mod robots;
mod status;
mod view;

use std::sync::Arc;

use futures_util::future::join_all;
use tokio::time::Instant;
use url::Url;
use webwell_extract::Mode;

use crate::client::Engine;
use crate::memory::{CacheKey, Store};
use crate::page::{Failure, Outcome};
use crate::settings::Settings;
use crate::transport::PhaseTracker;
use crate::{Error, ErrorCode, Provider, Webwell, filter};
pub(crate) use convert::Converter;
use download::Download;
pub(crate) use forge::raw_file_url;
pub use request::{ExtractRequest, FetchRequest};
pub use result::{BatchResult, FetchResult, OutlineEntry, Passage};
pub(crate) use robots::RobotsCache;
pub(crate) use status::{excerpt, retry_after};

pub(crate) const MAX_BATCH: usize = 10;

impl Webwell {
    /// Reads a URL, or a part of an earlier result.
    ///
    /// ```
    /// # use webwell::{ErrorCode, Webwell};
    /// # #[tokio::main] async fn main() -> Result<(), webwell::Error> {
    /// let webwell = Webwell::builder().build()?;
    /// let result = webwell.fetch("not a URL").await;
    /// assert_eq!(result.error.map(|error| error.code()), Some(ErrorCode::InvalidUrl));
    /// # Ok(()) }
    /// ```
    #[expect(clippy::missing_panics_doc, reason = "a batch has a result for each request")]
    pub async fn fetch(&self, request: impl Into<FetchRequest>) -> FetchResult {
        let mut batch = self.engine.fetch(vec![request.into()], &self.store).await;
        batch.results.pop().expect("each request has a result")
    }

    /// Reads several URLs at once. They are stored under one id, and share one reply's budget: the largest `limit`.
    ///
    /// # Errors
    ///
    /// `INVALID_ARGS` unless there are from 1 to 10 requests.
    pub async fn fetch_batch(
        &self,
        requests: impl IntoIterator<Item: Into<FetchRequest>>,
    ) -> Result<BatchResult, Error> {
        let requests: Vec<_> = requests.into_iter().take(MAX_BATCH + 1).map(Into::into).collect();
        if !(1..=MAX_BATCH).contains(&requests.len()) {
            return Err(Error::new(ErrorCode::InvalidArgs, format!("a batch takes from 1 to {MAX_BATCH} URLs")));
        }
        Ok(self.engine.fetch(requests, &self.store).await)
    }
}

/// A whole document, before it is sliced.
struct Found {
    outcome: Outcome,
    cached: bool,
}

impl Engine {
    async fn fetch(&self, requests: Vec<FetchRequest>, store: &Store) -> BatchResult {
        let started = Instant::now();
        let settings = self.settings.current();
        if !settings.fetch_enabled() {
            let refuse = |request| failed(&settings, request, crate::tools::switched_off(crate::tools::FETCH));
            let results = requests.iter().map(|request| view::failure(refuse(request))).collect();
            return BatchResult { results, ..BatchResult::default() };
        }

        let calls = join_all(requests.into_iter().map(|request| async {
            let mut call = filter::before(&self.filters, request.trimmed()).await;
            let outcome = match call.ended.take_if(|ended| ended.is_err()) {
                Some(Err(refusal)) => Err(refusal),
                _ if call.ended.is_some() => Err(Error::new(ErrorCode::InvalidArgs, "a filter answered for this URL")),
                _ => call.request.cancel.run(self.find(&settings, store, &call.request, started)).await.flatten(),
            };
            let failure = |error| Found { outcome: Err(failed(&settings, &call.request, error)), cached: false };
            (outcome.unwrap_or_else(failure), call)
        }))
        .await;

        let response_id = match calls.as_slice() {
            [(_, call)] if call.request.response_id.is_some() => call.request.response_id.clone(),
            _ => store.put(calls.iter().map(|(found, _)| found.outcome.clone()).collect(), settings.provider()).await,
        };
        let wanted: Vec<_> = calls.iter().map(|(found, call)| (&call.request, &found.outcome)).collect();
        let limits = view::share_budget(&wanted, self.options.max_content_length);

        let mut results = Vec::with_capacity(calls.len());
        for ((found, mut call), limit) in calls.into_iter().zip(limits) {
            let mut result = match (call.ended.take(), found.outcome) {
                (Some(Ok(answer)), _) => answer,
                (_, Ok(page)) => view::read(&page, &call.request, limit, response_id.as_deref()),
                (_, Err(failure)) => view::failure(failure),
            };
            result.cached |= found.cached;
            result.duration_ms = started.elapsed().as_millis() as u64;
            results.push(call.after(result).await);
        }
        BatchResult { response_id: response_id.unwrap_or_default(), results }
    }

    /// Gets the whole document from the store, the cache or the network.
    async fn find(
        &self,
        settings: &Settings,
        store: &Store,
        request: &FetchRequest,
        started: Instant,
    ) -> Result<Found, Error> {
        view::validate(request)?;
        let found = match (&request.response_id, &request.url) {
            (Some(id), _) => Found { outcome: store.get(id, request.index).await?, cached: false },
            (None, Some(url)) if settings.provider() == Provider::DeepSeek => {
                let (url, deadline) = (self.admit(settings, url)?, started + self.options.timeout);
                Found { outcome: self.searcher.fetch_through_deepseek(&url, settings, deadline).await, cached: false }
            }
            (None, Some(url)) => Box::pin(self.load(&self.admit(settings, url)?, request.mode, started)).await,
            (None, None) => return Err(Error::new(ErrorCode::InvalidArgs, "give one of url, urls and responseId")),
        };
        if let Ok(page) = &found.outcome {
            page.recheck(&self.policy)?;
        }
        Ok(found)
    }

    async fn load(&self, url: &Url, mode: Mode, started: Instant) -> Found {
        let deadline = started + self.options.timeout;
        let mut download = Download::new(self, url, mode, deadline);
        let mut cached = true;
        let downloaded = async {
            cached = false;
            Box::pin(download.run()).await.map(Arc::new).map_err(|error| download.failure(error))
        };
        let loaded = async {
            if !self.options.enable_cache {
                return downloaded.await;
            }
            let key = CacheKey::new(url, mode, self.options.cache_exact_urls);
            let miss = async {
                if let Some(page) = self.cache.get(&key).await {
                    return Ok(page);
                }
                let page = downloaded.await?;
                self.cache.put(&key, &page).await;
                Ok(page)
            };
            self.flights.share(&key, Box::pin(miss)).await
        };

        let phases = PhaseTracker::default();
        let finished = tokio::time::timeout_at(deadline, phases.track(loaded)).await;
        let outcome = finished.unwrap_or_else(|_| {
            let (seconds, activity) = (self.options.timeout.as_secs_f64(), phases.current().activity());
            let message = format!("gave up after {seconds} s while {activity}; try again or use another source");
            Err(download.failure(Error::new(ErrorCode::Timeout, message)))
        });
        Found { cached: cached && outcome.is_ok(), outcome }
    }
}

/// A failure before any request. The record repeats the URL, unless that would repeat a secret or a flood.
fn failed(settings: &Settings, request: &FetchRequest, error: Error) -> Failure {
    let text = request.url.as_deref().filter(|_| request.response_id.is_none()).unwrap_or_default();
    let mut shown: String = text.chars().take(crate::guard::MAX_URL_CHARS).filter(|c| !c.is_control()).collect();
    if let Ok(mut url) = Url::parse(&shown)
        && (!url.username().is_empty() || url.password().is_some())
        && url.set_username("").and(url.set_password(None)).is_ok()
    {
        shown = url.into();
    }
    Failure::at(if settings.holds_key(&shown) { "" } else { &shown }, error)
}
