//! The client that every face holds. Its operations live beside their stages, in `fetch` and `search`.

use std::io::Read;
use std::sync::Arc;

use url::Url;
use webwell_extract::Document;

use crate::fetch::{Converter, RobotsCache, raw_file_url};
use crate::guard::{Policy, parse_url};
use crate::memory::{Cache, Flights, Pacer, Redis, Store};
use crate::options::Options;
use crate::search::Searcher;
use crate::settings::Settings;
use crate::transport::Pages;
use crate::{Builder, Error, ErrorCode, ExtractRequest, Filter, SettingsStore, ToolSet};

/// Searches the web and reads pages, under one policy. Clones share connections, cache and stored results.
///
/// Its async methods need a Tokio runtime.
#[derive(Clone)]
pub struct Webwell {
    pub(crate) engine: Arc<Engine>,
    pub(crate) store: Arc<Store>,
}

pub(crate) struct Engine {
    pub(crate) options: Options,
    pub(crate) settings: SettingsStore,
    pub(crate) policy: Arc<Policy>,
    pub(crate) filters: Vec<Arc<dyn Filter>>,
    pub(crate) pages: Pages,
    pub(crate) searcher: Searcher,
    pub(crate) converter: Converter,
    pub(crate) robots: RobotsCache,
    pub(crate) flights: Flights,
    pub(crate) cache: Arc<Cache>,
    pub(crate) site_pacer: Pacer,
    pub(crate) redis: Option<Arc<Redis>>,
}

impl Webwell {
    /// Starts from the default options.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// Both tools, ready to be offered to a model.
    pub fn tools(&self) -> ToolSet {
        ToolSet::all(self.clone())
    }

    /// A client with an empty paging store and budget of its own, so that callers cannot read or evict each other's
    /// results. All else is shared. With `redis`, clients that were given one `name` see each other's results.
    #[must_use]
    pub fn for_caller(&self, name: &str) -> Self {
        let store = Store::new(&self.engine.options, self.engine.redis.clone(), name);
        Self { engine: self.engine.clone(), store: Arc::new(store) }
    }

    /// Whether Redis takes a write right now; `None` unless `redis` is set. While it does not, calls use local state.
    pub async fn redis_is_usable(&self) -> Option<bool> {
        Some(self.engine.redis.as_ref()?.is_usable().await)
    }

    /// The switches, provider and keys that every call reads.
    pub fn settings(&self) -> &SettingsStore {
        &self.engine.settings
    }

    /// Judges a URL as a fetch would before any lookup. Nothing is sent.
    ///
    /// # Errors
    ///
    /// The refusal that a fetch would give.
    pub fn check(&self, url: &str) -> Result<(), Error> {
        self.engine.admit(&self.engine.settings.current(), url).map(drop)
    }

    /// Like [`check`](Self::check), and then looks the host up and judges its addresses. It opens no connection.
    ///
    /// # Errors
    ///
    /// The refusal that a fetch would give, or the lookup's failure.
    pub async fn check_resolved(&self, url: &str) -> Result<(), Error> {
        let url = self.engine.admit(&self.engine.settings.current(), url)?;
        let lookup = tokio::time::timeout(self.engine.options.timeout, self.engine.pages.resolve(&url)).await;
        lookup.map_err(|_| Error::new(ErrorCode::Timeout, "the deadline passed while looking up the host"))?.map(drop)
    }

    /// Converts a local file or bytes as a fetch would, offline and on the calling thread.
    /// No more of `source` is read than the byte caps allow.
    ///
    /// ```
    /// use webwell::{ExtractRequest, Webwell};
    ///
    /// let page = br#"<!doctype html><p>See the <a href="tides">tide table</a>.</p>"#;
    /// let request = ExtractRequest::default().url("https://a.test/");
    /// let document = Webwell::builder().build()?.extract(&page[..], &request)?;
    /// assert_eq!(document.content.trim(), "See the [tide table](https://a.test/tides).");
    /// # Ok::<(), webwell::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The error that a fetch of these bytes would give, or `INVALID_ARGS` if they cannot be read.
    pub fn extract(&self, source: impl Read, request: &ExtractRequest) -> Result<Document, Error> {
        self.engine.converter.convert_local(source, request)
    }
}

impl Engine {
    /// The gate for a URL that a caller gave.
    pub(crate) fn admit(&self, settings: &Settings, text: &str) -> Result<Url, Error> {
        let url = parse_url(text)?;
        // Parsing drops tabs and newlines, which could hide a key from a check of the text alone.
        if settings.holds_key(text) || settings.holds_key(url.as_str()) {
            return Err(Error::new(ErrorCode::InvalidArgs, "the URL holds a configured API key, which is never sent"));
        }
        self.policy.decide(&url)?;
        raw_file_url(&url).map_or(Ok(()), |raw| self.policy.decide(&raw))?;
        Ok(url)
    }
}

impl std::fmt::Debug for Webwell {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Webwell").finish_non_exhaustive()
    }
}
