//! A request that did not run: a status, and `{"error": "CODE: message"}`.

use axum::Json;
use axum::http::StatusCode;
use axum::http::header::{RETRY_AFTER, WWW_AUTHENTICATE};
use axum::response::{IntoResponse, Response};
use schemars::JsonSchema;
use serde::Serialize;
use webwell::{Error, ErrorCode};

/// Why a request did not run.
#[derive(Debug, Serialize, JsonSchema)]
pub(super) struct Refusal {
    #[serde(skip)]
    status: StatusCode,
    #[serde(skip)]
    retry_after_seconds: Option<u64>,
    /// `CODE: message`.
    error: String,
}

impl Refusal {
    pub(super) fn new(status: StatusCode, code: &str, message: impl std::fmt::Display) -> Self {
        Self { status, retry_after_seconds: None, error: format!("{code}: {message}") }
    }

    pub(super) fn bad_request(message: impl std::fmt::Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, ErrorCode::InvalidArgs.as_str(), message)
    }

    pub(super) fn forbidden(message: &str) -> Self {
        Self::new(StatusCode::FORBIDDEN, "FORBIDDEN", message)
    }

    pub(super) fn overloaded() -> Self {
        let message = "too many calls are in flight (--max-calls); try again shortly";
        Self { retry_after_seconds: Some(1), ..Self::new(StatusCode::SERVICE_UNAVAILABLE, "OVERLOADED", message) }
    }

    pub(super) fn internal() -> Self {
        Self::new(
            StatusCode::INTERNAL_SERVER_ERROR,
            "INTERNAL_ERROR",
            "the call failed inside Webwell; please report it",
        )
    }

    /// `None` for the errors of a call that ran, which belong in its record.
    pub(super) fn of(error: &Error) -> Option<Self> {
        let status = match error.code() {
            ErrorCode::InvalidArgs => StatusCode::BAD_REQUEST,
            ErrorCode::ToolDisabled => StatusCode::FORBIDDEN,
            ErrorCode::RateLimited => StatusCode::TOO_MANY_REQUESTS,
            _ => return None,
        };
        let retry_after_seconds = error.retry_after().map(|wait| wait.as_secs());
        Some(Self { status, retry_after_seconds, error: error.to_string() })
    }
}

/// For the settings, where any other error means that the data folder cannot be read or written.
impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::of(&error).unwrap_or_else(|| Self::new(StatusCode::CONFLICT, error.code().as_str(), error.message()))
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let challenge = (self.status == StatusCode::UNAUTHORIZED).then_some([(WWW_AUTHENTICATE, "Bearer")]);
        let retry_after = self.retry_after_seconds.map(|seconds| [(RETRY_AFTER, seconds)]);
        (self.status, challenge, retry_after, Json(self)).into_response()
    }
}
