//! Whole successful pages by URL and mode, so that one entry serves any slice.

use std::sync::Arc;
use std::time::Duration;

use url::Url;
use webwell_extract::Mode;

use super::{BudgetedLru, Redis, entry, fingerprint};
use crate::guard::{host_of, port_of};
use crate::options::Options;
use crate::page::Page;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct CacheKey(String, Mode);

impl CacheKey {
    /// Parsing has already settled case and the default port.
    pub(crate) fn new(url: &Url, mode: Mode, exact: bool) -> Self {
        let (mut host, mut path) = (host_of(url), url.path());
        if !exact {
            host = host.strip_prefix("www.").unwrap_or(host);
            path = path.strip_suffix('/').unwrap_or(path);
        }
        let query = url.query().map(|query| format!("?{query}")).unwrap_or_default();
        let route = url.fragment().filter(|fragment| is_route(fragment)).unwrap_or_default();
        Self(format!("{}://{host}:{}{path}{query}#{route}", url.scheme(), port_of(url)), mode)
    }

    fn shared(&self) -> String {
        let mode = serde_json::json!(self.1);
        entry::key("page", &format!("{:032x}", fingerprint(&[&self.0, mode.as_str().unwrap_or_default()])))
    }
}

/// Whether a fragment names a page of a script application, as `#/guide` and `#!guide` do, and not a place in one.
pub(crate) fn is_route(fragment: &str) -> bool {
    fragment.starts_with(['/', '!'])
}

pub(crate) struct Cache {
    pages: BudgetedLru<CacheKey, Arc<Page>>,
    redis: Option<Arc<Redis>>,
    lifetime: Duration,
}

impl Cache {
    pub(crate) fn new(options: &Options, redis: Option<Arc<Redis>>) -> Self {
        let lifetime = options.cache_ttl_seconds;
        Self { pages: BudgetedLru::new(usize::MAX, options.cache_max_bytes.0, lifetime), redis, lifetime }
    }

    pub(crate) async fn get(&self, key: &CacheKey) -> Option<Arc<Page>> {
        if let Some(page) = self.pages.get(key) {
            return Some(page);
        }
        let (bytes, remaining) = self.redis.as_ref()?.get(&key.shared()).await?;
        let page: Arc<Page> = entry::decode(&bytes)?;
        self.pages.insert_for(key.clone(), page.clone(), key.0.len() + page.weight(), remaining);
        Some(page)
    }

    pub(crate) async fn put(&self, key: &CacheKey, page: &Arc<Page>) {
        if page.cacheable
            && self.pages.insert(key.clone(), page.clone(), key.0.len() + page.weight())
            && let Some(redis) = &self.redis
        {
            redis.set(&key.shared(), || entry::encode(page), self.lifetime).await;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shared_key_never_changes() {
        let key = CacheKey::new(&"https://www.a.test/x/?q".parse().unwrap(), Mode::Readable, false);
        assert_eq!(key.shared(), "webwell:1:page:81fcc7734b6506686c3f7fb55588ec95");
    }

    #[test]
    fn which_urls_share_an_entry() {
        for (other, loose, exact) in [
            ("HTTPS://A.Test:443/x#part", true, true),
            ("https://www.a.test/x", true, false),
            ("https://a.test/x/", true, false),
            ("http://a.test/x", false, false),
            ("https://a.test:8443/x", false, false),
            ("https://a.test/X", false, false),
            ("https://a.test/x?q", false, false),
            ("https://a.test/x#/route", false, false),
        ] {
            let key = |url: &str, exact| CacheKey::new(&url.parse().unwrap(), Mode::Readable, exact);
            assert_eq!(key("https://a.test/x", false) == key(other, false), loose, "{other}");
            assert_eq!(key("https://a.test/x", true) == key(other, true), exact, "{other}");
        }
    }
}
