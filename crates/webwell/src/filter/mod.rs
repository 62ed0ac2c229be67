//! The operator's hooks around a call. Before phases run in order and after phases in reverse.

mod audit;

use std::sync::Arc;

use async_trait::async_trait;
use serde::Serialize;

use crate::{Error, ErrorCode, FetchRequest, FetchResult, SearchRequest, SearchResult};
pub use audit::Audit;

/// A hook around every call. Each URL of a batch passes as a call of its own.
///
/// ```
/// use webwell::{Call, Decision, Error, ErrorCode, Filter, Webwell, async_trait};
///
/// struct NoPlainHttp;
///
/// #[async_trait]
/// impl Filter for NoPlainHttp {
///     async fn before(&self, call: &mut Call) -> Decision {
///         match call {
///             Call::Fetch(request) if request.url.as_ref().is_some_and(|url| !url.starts_with("https:")) => {
///                 Decision::Refuse(Error::new(ErrorCode::BlockedUrl, "use https"))
///             }
///             _ => Decision::Continue,
///         }
///     }
/// }
///
/// let webwell = Webwell::builder().filter(NoPlainHttp).build()?;
/// # Ok::<(), Error>(())
/// ```
#[async_trait]
pub trait Filter: Send + Sync + 'static {
    /// Reads or edits the arguments, or ends the call. Edited arguments pass the guard like any others.
    async fn before(&self, _call: &mut Call) -> Decision {
        Decision::Continue
    }

    /// Reads or replaces the result. It runs whenever `before` did, refusals included.
    async fn after(&self, _call: &Call, _record: &mut Record) {}
}

/// A call's arguments, as a filter sees them.
#[derive(Debug, Clone, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Call {
    /// A `web_fetch` call.
    Fetch(FetchRequest),
    /// A `web_search` call, with all its queries.
    Search(SearchRequest),
}

impl Call {
    /// The name of the tool that was called.
    pub fn tool(&self) -> &'static str {
        match self {
            Self::Fetch(_) => crate::tools::FETCH,
            Self::Search(_) => crate::tools::SEARCH,
        }
    }
}

/// A call's result, as a filter sees it.
#[derive(Debug, Clone, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Record {
    /// The result of a `web_fetch` call.
    Fetch(Box<FetchResult>),
    /// The result of a `web_search` call. It is stored for paging after the filters, so it has no id yet.
    Search(Box<SearchResult>),
}

/// What a filter's before phase wants done.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Decision {
    /// Go on with the call.
    Continue,
    /// Skip the call and give this result.
    Answer(Record),
    /// Skip the call and fail with this error.
    Refuse(Error),
}

/// A request type that filters can see.
pub(crate) trait Filtered: Clone {
    type Output;

    fn into_call(self) -> Call;
    fn from_call(call: Call) -> Option<Self>;
    fn into_record(output: Self::Output) -> Record;
    fn from_record(record: Record) -> Option<Self::Output>;
    fn failed(error: Error) -> Self::Output;
}

/// A call on which the before phases have run.
pub(crate) struct Entered<'a, R: Filtered> {
    pub(crate) request: R,
    /// Set if a filter answered or refused, and then the call must not be made.
    pub(crate) ended: Option<Result<R::Output, Error>>,
    ran: &'a [Arc<dyn Filter>],
}

pub(crate) async fn before<R: Filtered>(filters: &[Arc<dyn Filter>], request: R) -> Entered<'_, R> {
    let mut call = request.clone().into_call();
    let (mut ran, mut ended) = (0, None);
    while ended.is_none() && ran < filters.len() {
        ended = match filters[ran].before(&mut call).await {
            Decision::Continue => None,
            Decision::Answer(record) => Some(R::from_record(record).ok_or_else(other_tool)),
            Decision::Refuse(error) => Some(Err(error)),
        };
        ran += 1;
    }
    let ran = &filters[..ran];
    match R::from_call(call) {
        Some(request) => Entered { request, ended, ran },
        None => Entered { request, ended: Some(Err(other_tool())), ran },
    }
}

impl<R: Filtered> Entered<'_, R> {
    pub(crate) async fn after(self, output: R::Output) -> R::Output {
        let (call, mut record) = (self.request.into_call(), R::into_record(output));
        for filter in self.ran.iter().rev() {
            filter.after(&call, &mut record).await;
        }
        R::from_record(record).unwrap_or_else(|| R::failed(other_tool()))
    }
}

fn other_tool() -> Error {
    Error::new(ErrorCode::InvalidArgs, "a filter gave the arguments or the result of another tool")
}

pub(crate) struct BeforeCallback<F>(pub(crate) F);

#[async_trait]
impl<F: Fn(&mut Call) -> Decision + Send + Sync + 'static> Filter for BeforeCallback<F> {
    async fn before(&self, call: &mut Call) -> Decision {
        self.0(call)
    }
}

pub(crate) struct AfterCallback<F>(pub(crate) F);

#[async_trait]
impl<F: Fn(&Call, &mut Record) + Send + Sync + 'static> Filter for AfterCallback<F> {
    async fn after(&self, call: &Call, record: &mut Record) {
        self.0(call, record);
    }
}
