//! A whole fetched document with where it came from: what the cache and the paging store hold.

use std::net::IpAddr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use url::Url;
use webwell_extract::Document;

use crate::Error;
use crate::guard::Policy;

/// What came of one URL.
pub(crate) type Outcome = Result<Arc<Page>, Failure>;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Page {
    pub(crate) head: Head,
    pub(crate) document: Document,
    pub(crate) total_chars: usize,
    /// Every URL on the way here, so that another policy can judge them.
    pub(crate) hops: Vec<Hop>,
    pub(crate) cacheable: bool,
    /// False for source code and data, where a line that starts with `#` is no heading.
    pub(crate) is_markdown: bool,
}

/// The last response, or just the requested URL if none came.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Head {
    pub(crate) url: String,
    pub(crate) status_code: u16,
    pub(crate) content_type: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Hop {
    pub(crate) url: Url,
    /// `None` if no connection of ours went there, or a proxy chose the address.
    pub(crate) address: Option<IpAddr>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Failure {
    pub(crate) head: Head,
    #[serde(with = "crate::error::as_required_text")]
    pub(crate) error: Error,
}

impl Page {
    pub(crate) fn new(head: Head, document: Document, hops: Vec<Hop>) -> Self {
        let (total_chars, cacheable) = (document.content.chars().count(), !document.incomplete);
        Self { head, document, total_chars, hops, cacheable, is_markdown: true }
    }

    /// Whether `policy` would have let this page be fetched.
    pub(crate) fn recheck(&self, policy: &Policy) -> Result<(), Error> {
        self.hops.iter().try_for_each(|hop| policy.decide_again(&hop.url, hop.address))
    }

    /// About how many bytes it holds.
    pub(crate) fn weight(&self) -> usize {
        let Document { content, title, anchors, .. } = &self.document;
        let anchors: usize = anchors.iter().map(|anchor| size_of_val(anchor) + anchor.id.len()).sum();
        let hops: usize = self.hops.iter().map(|hop| size_of_val(hop) + hop.url.as_str().len()).sum();
        size_of::<Self>() + self.head.url.len() + content.len() + title.len() + anchors + hops
    }
}

impl Failure {
    /// A failure before any response.
    pub(crate) fn at(url: &str, error: Error) -> Self {
        Self { head: Head { url: url.to_owned(), ..Head::default() }, error }
    }
}
