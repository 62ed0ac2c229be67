//! A small fake internet: a resolver table, a recording dialer and loopback servers.

mod authority;
mod net;
mod site;

pub(crate) use authority::Authority;
pub(crate) use net::{Net, PUBLIC};
pub(crate) use site::{Reply, Site, article};
use webwell::{ErrorCode, FetchResult};

pub(crate) fn code(result: &FetchResult) -> Option<ErrorCode> {
    result.error.as_ref().map(webwell::Error::code)
}

/// The result's error as text; empty on success.
pub(crate) fn message(result: &FetchResult) -> String {
    result.error.as_ref().map(ToString::to_string).unwrap_or_default()
}
