//! Makes the browser's HTTP requests for it, with the guarded client and so with our TLS, proxy and decoders.

use base64::prelude::{BASE64_STANDARD, Engine};
use bytes::Bytes;
use http::header::{
    ACCEPT_ENCODING, CONNECTION, CONTENT_DISPOSITION, CONTENT_ENCODING, CONTENT_LENGTH, CONTENT_TYPE, COOKIE, HOST,
    SET_COOKIE, TRANSFER_ENCODING, USER_AGENT,
};
use http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode};
use serde_json::{Value, json};
use url::Url;

use super::devtools::text;
use super::gate::{Gate, too_much};
use crate::guard::host_of;
use crate::transport::Ending;
use crate::{Error, ErrorCode};

/// They add no text.
const SKIPPED_KINDS: [&str; 7] = ["Image", "Media", "Font", "TextTrack", "Manifest", "Ping", "CSPViolationReport"];
/// The most that a response can hold before the budget hears of it.
const COUNTING_STEP: usize = 64 << 10;
/// These describe a transfer, and ours is not the browser's.
const TRANSFER_HEADERS: [HeaderName; 7] =
    [HOST, CONNECTION, CONTENT_LENGTH, CONTENT_ENCODING, TRANSFER_ENCODING, ACCEPT_ENCODING, USER_AGENT];

/// An HTML page that the hop loop has read, which the browser is given in place of fetching it again.
pub(crate) struct Downloaded {
    pub(crate) url: Url,
    pub(crate) headers: HeaderMap,
    pub(crate) body: Vec<u8>,
    /// The operator's headers, if the page was asked for with them.
    pub(crate) credentials: HeaderMap,
}

impl Downloaded {
    pub(super) fn into_answer(mut self) -> Value {
        // The jar has the cookies already, and the bytes are HTML whatever they were served as.
        self.headers.remove(SET_COOKIE);
        self.headers.remove(CONTENT_DISPOSITION);
        let declared = self.headers.get(CONTENT_TYPE).and_then(|value| value.to_str().ok()).unwrap_or_default();
        if !declared.to_ascii_lowercase().contains("html") {
            self.headers.insert(CONTENT_TYPE, HeaderValue::from_static("text/html"));
        }
        answer(StatusCode::OK, &self.headers, &self.body)
    }
}

pub(super) fn is_needless(paused: &Value) -> bool {
    // Neither the browser's request for an icon nor an `EventSource` is labelled as what it is.
    let accept = text(&paused["request"]["headers"]["Accept"]);
    let never_ends = accept == "text/event-stream" && paused["request"]["method"] == "GET";
    never_ends || accept.starts_with("image/") || SKIPPED_KINDS.contains(&text(&paused["resourceType"]))
}

/// A request that has passed the gate, and been counted against the page's budget.
pub(super) struct Admitted {
    method: Method,
    url: Url,
    headers: HeaderMap,
    body: Bytes,
}

pub(super) fn admit(gate: &Gate, request: &Value, credentials: HeaderMap) -> Result<Admitted, Error> {
    let url = gate.admit(text(&request["url"]))?;
    let method = text(&request["method"]).parse().map_err(|_| broken(&url, "has no valid method"))?;
    let body = body_of(request).ok_or_else(|| broken(&url, "has a body that the browser did not hand over"))?;
    let headers = headers_of(request, credentials);
    gate.spend(weight(&headers) + body.len())?;
    Ok(Admitted { method, url, headers, body: body.into() })
}

/// Sends one request and gives the browser's answer. A redirect comes back here as a request of its own.
pub(super) async fn relay(gate: &Gate, request: Admitted) -> Result<Value, Error> {
    let Admitted { method, url, headers, body } = request;
    let send = || gate.pages.send(method.clone(), &url, headers.clone(), body.clone());
    let outcome = match send().await {
        // A kept connection can close just as it is used, and the HTTP client does not try again once it has written.
        Err(failure) if failure.transient && method.is_safe() => send().await,
        first => first,
    };
    let mut response = outcome.map_err(|failure| failure.error)?;
    gate.spend(weight(&response.headers))?;
    gate.note_source(&url, response.address);
    if response.status.is_server_error() || matches!(response.status.as_u16(), 401 | 403 | 407 | 429) {
        gate.note_failure(Error::new(ErrorCode::HttpStatus, format!("{} answered {}", host_of(&url), response.status)));
    }
    loop {
        let held = response.body.bytes().len();
        let ending = response.body.read_up_to(held + COUNTING_STEP).await;
        gate.spend(response.body.bytes().len() - held)?;
        match ending {
            _ if response.body.bytes().len() > gate.max_response_bytes => {
                return Err(too_much(format!("a response from {} is over `max_response_bytes`", host_of(&url))));
            }
            Ending::Capped => {}
            Ending::Broken(cause) => return Err(broken(&url, &format!("broke off ({cause})"))),
            Ending::Complete => return Ok(answer(response.status, &response.headers, response.body.bytes())),
        }
    }
}

fn broken(url: &Url, cause: &str) -> Error {
    Error::new(ErrorCode::HttpError, format!("a request to {} {cause}", host_of(url)))
}

fn weight(headers: &HeaderMap) -> usize {
    headers.iter().map(|(name, value)| name.as_str().len() + value.len()).sum()
}

fn body_of(request: &Value) -> Option<Vec<u8>> {
    let Some(parts) = request["postDataEntries"].as_array() else {
        return (request["hasPostData"] != true).then(Vec::new);
    };
    let parts = parts.iter().map(|part| BASE64_STANDARD.decode(part["bytes"].as_str()?).ok());
    Some(parts.collect::<Option<Vec<_>>>()?.concat())
}

fn headers_of(request: &Value, mut credentials: HeaderMap) -> HeaderMap {
    let given = request["headers"].as_object().into_iter().flatten();
    let mut headers: HeaderMap = given
        .filter_map(|(name, value)| Some((name.parse().ok()?, text(value).parse().ok()?)))
        .filter(|(name, _)| !TRANSFER_HEADERS.contains(name))
        .collect();
    if let (Some(own), Some(set)) = (credentials.get_mut(COOKIE), headers.get(COOKIE))
        && let Ok(both) = HeaderValue::from_bytes(&[own.as_bytes(), b"; ", set.as_bytes()].concat())
    {
        *own = both;
    }
    headers.extend(credentials);
    headers
}

fn answer(status: StatusCode, headers: &HeaderMap, body: &[u8]) -> Value {
    let kept = headers.iter().filter(|(name, _)| !TRANSFER_HEADERS.contains(name));
    let headers: Vec<_> = kept
        .map(|(name, value)| json!({"name": name.as_str(), "value": String::from_utf8_lossy(value.as_bytes())}))
        .collect();
    json!({
        "responseCode": status.as_u16(),
        "responsePhrase": status.canonical_reason().unwrap_or("Unknown"),
        "responseHeaders": headers,
        "body": BASE64_STANDARD.encode(body),
    })
}
