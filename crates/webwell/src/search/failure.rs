//! Why an exchange with a provider failed, and what that means for trying again.

use std::time::Duration;

use http::StatusCode;

use crate::ErrorCode;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Cause {
    NotConfigured,
    /// The provider cannot take this query. Nothing was sent.
    QueryTooLong,
    /// The provider refused this request, and may take the next.
    Rejected,
    BadKey,
    NoCredit,
    SlowDown,
    /// A limit on keyless use, which asking again only prolongs.
    Blocked,
    /// Our own pacing had no slot before the deadline. Nothing was sent.
    NoSlot,
    /// It may pass.
    Unavailable,
    TimedOut,
    Other,
}

impl Cause {
    pub(super) fn of_status(status: StatusCode) -> Self {
        match status.as_u16() {
            400 | 404 | 413 | 414 | 422 => Self::Rejected,
            401 => Self::BadKey,
            402 => Self::NoCredit,
            429 => Self::SlowDown,
            502..=504 => Self::Unavailable,
            _ => Self::Other,
        }
    }

    pub(super) fn code(self) -> ErrorCode {
        match self {
            Self::NotConfigured => ErrorCode::ProviderNotConfigured,
            Self::QueryTooLong => ErrorCode::InvalidArgs,
            Self::BadKey => ErrorCode::ProviderAuth,
            Self::NoCredit => ErrorCode::ProviderQuota,
            Self::SlowDown | Self::Blocked | Self::NoSlot => ErrorCode::ProviderRateLimited,
            Self::TimedOut => ErrorCode::Timeout,
            Self::Rejected | Self::Unavailable | Self::Other => ErrorCode::ProviderError,
        }
    }

    /// How long `auto` passes a provider over after this. `None` where the fault lay with the one call.
    pub(super) fn rest(self) -> Option<Duration> {
        match self {
            Self::NotConfigured | Self::QueryTooLong | Self::Rejected | Self::NoSlot => None,
            Self::BadKey | Self::NoCredit | Self::Blocked => Some(Duration::from_mins(5)),
            Self::SlowDown | Self::Unavailable | Self::TimedOut | Self::Other => Some(Duration::from_secs(30)),
        }
    }
}

#[derive(Debug)]
pub(super) struct Failure {
    pub(super) cause: Cause,
    /// May quote the provider, so it is untrusted and not yet redacted.
    pub(super) detail: String,
    /// How long the provider wants us to stay away.
    pub(super) pause: Option<Duration>,
}

impl Failure {
    pub(super) fn new(cause: Cause, detail: impl Into<String>) -> Self {
        Self { cause, detail: detail.into(), pause: None }
    }

    pub(super) fn malformed(what: impl std::fmt::Display) -> Self {
        Self::new(Cause::Other, format!("its reply is malformed: {what}"))
    }

    pub(super) fn because(self, cause: Cause) -> Self {
        Self { cause, ..self }
    }
}
