//! What a caller asks of a fetch, or of a conversion alone.

use serde::{Deserialize, Serialize};
use webwell_extract::{Mode, Stop};

use crate::filter::Filtered;
use crate::{Call, Cancel, Error, FetchResult, Record};

/// A URL or a stored result to read, and which part of it. Offsets and limits count characters.
///
/// ```
/// use webwell::FetchRequest;
///
/// let answer = FetchRequest::new("https://docs.python.org/3/library/re.html").query("lookbehind").limit(3000);
/// let more = FetchRequest::stored("5f1c0e7a9b3d2c4e6a8b0d1f").offset(30_000);
/// ```
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct FetchRequest {
    /// The URL to fetch.
    pub url: Option<String>,
    /// A stored result to read instead. It wins over `url`.
    pub response_id: Option<String>,
    /// Which URL of a stored batch, or which query of a stored search.
    pub index: usize,
    /// The form of the text. A stored result keeps the mode that it was fetched in.
    pub mode: Mode,
    /// Where to start. Unset, it is the start of the text, of the `section` or of the URL's fragment.
    pub offset: Option<usize>,
    /// Most characters to return: 30,000 if unset (8,000 with `query`), and never over `max_content_length`.
    pub limit: Option<usize>,
    /// Return only the passages that best match this.
    pub query: Option<String>,
    /// Return only this section: a heading's text or anchor, or PDF pages such as `p3-5`.
    pub section: Option<String>,
    /// Ends the call early.
    #[serde(skip)]
    pub cancel: Cancel,
}

impl FetchRequest {
    /// Reads the main content of `url`.
    pub fn new(url: impl Into<String>) -> Self {
        Self { url: Some(url.into()), ..Self::default() }
    }

    /// Reads an earlier result, with no request.
    pub fn stored(response_id: impl Into<String>) -> Self {
        Self { response_id: Some(response_id.into()), ..Self::default() }
    }

    /// Sets [`index`](Self#structfield.index).
    #[must_use]
    pub fn index(self, index: usize) -> Self {
        Self { index, ..self }
    }

    /// Sets [`mode`](Self#structfield.mode).
    #[must_use]
    pub fn mode(self, mode: Mode) -> Self {
        Self { mode, ..self }
    }

    /// Sets [`offset`](Self#structfield.offset).
    #[must_use]
    pub fn offset(self, offset: usize) -> Self {
        Self { offset: Some(offset), ..self }
    }

    /// Sets [`limit`](Self#structfield.limit).
    #[must_use]
    pub fn limit(self, limit: usize) -> Self {
        Self { limit: Some(limit), ..self }
    }

    /// Blank text counts as absent, in every face.
    pub(super) fn trimmed(mut self) -> Self {
        for text in [&mut self.url, &mut self.response_id, &mut self.query, &mut self.section] {
            *text = text.as_deref().map(str::trim).filter(|text| !text.is_empty()).map(str::to_owned);
        }
        self
    }

    /// Sets [`query`](Self#structfield.query).
    #[must_use]
    pub fn query(self, query: impl Into<String>) -> Self {
        Self { query: Some(query.into()), ..self }
    }

    /// Sets [`section`](Self#structfield.section).
    #[must_use]
    pub fn section(self, section: impl Into<String>) -> Self {
        Self { section: Some(section.into()), ..self }
    }

    /// Sets [`cancel`](Self#structfield.cancel).
    #[must_use]
    pub fn cancel(self, cancel: Cancel) -> Self {
        Self { cancel, ..self }
    }
}

impl From<&str> for FetchRequest {
    fn from(url: &str) -> Self {
        Self::new(url)
    }
}

impl From<String> for FetchRequest {
    fn from(url: String) -> Self {
        Self::new(url)
    }
}

impl Filtered for FetchRequest {
    type Output = FetchResult;

    fn into_call(self) -> Call {
        Call::Fetch(self)
    }

    fn from_call(call: Call) -> Option<Self> {
        if let Call::Fetch(request) = call { Some(request) } else { None }
    }

    fn into_record(output: FetchResult) -> Record {
        Record::Fetch(Box::new(output))
    }

    fn from_record(record: Record) -> Option<FetchResult> {
        // A filter may have changed the content.
        if let Record::Fetch(result) = record {
            Some(FetchResult { bytes: result.content.len(), ..*result })
        } else {
            None
        }
    }

    fn failed(error: Error) -> FetchResult {
        error.into()
    }
}

/// What is known about local bytes, and what to make of them.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct ExtractRequest {
    /// Where they came from. Without it, relative links stay relative.
    pub url: Option<String>,
    /// Their media type, perhaps with a charset. Without it, the first bytes decide.
    pub content_type: Option<String>,
    /// The form of the text.
    pub mode: Mode,
    /// Ends the conversion early, from another thread.
    pub stop: Stop,
}

impl ExtractRequest {
    /// Sets [`url`](Self#structfield.url).
    #[must_use]
    pub fn url(self, url: impl Into<String>) -> Self {
        Self { url: Some(url.into()), ..self }
    }

    /// Sets [`content_type`](Self#structfield.content_type).
    #[must_use]
    pub fn content_type(self, content_type: impl Into<String>) -> Self {
        Self { content_type: Some(content_type.into()), ..self }
    }

    /// Sets [`mode`](Self#structfield.mode).
    #[must_use]
    pub fn mode(self, mode: Mode) -> Self {
        Self { mode, ..self }
    }
}
