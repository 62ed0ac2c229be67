//! What a response's status and headers say, before its body is read.

use std::fmt::Write;
use std::time::{Duration, SystemTime};

use http::header::RETRY_AFTER;
use http::{HeaderMap, StatusCode};

use crate::transport::Response;
use crate::{Error, ErrorCode};

const EXCERPT_CHARS: usize = 200;
const MAX_MEDIA_TYPE_BYTES: usize = 255;

/// Headers with which a bot-protection service marks its own page, whose body may be empty.
const WALL_HEADERS: [(&str, &[&str], &str); 3] = [
    ("cf-mitigated", &["challenge"], "Cloudflare"),
    ("x-amzn-waf-action", &["challenge", "captcha"], "AWS WAF"),
    ("x-vercel-mitigated", &["challenge"], "Vercel"),
];

pub(super) fn reject_declared_wall(headers: &HeaderMap) -> Result<(), Error> {
    for (name, values, vendor) in WALL_HEADERS {
        if headers.get(name).is_some_and(|value| values.iter().any(|wall| value == wall)) {
            let message = format!("the site sent a {vendor} bot check in place of the page; use another source");
            return Err(Error::new(ErrorCode::BotChallenge, message));
        }
    }
    Ok(())
}

pub(super) fn is_redirect(status: StatusCode) -> bool {
    status.is_redirection() && status != StatusCode::NOT_MODIFIED
}

pub(super) fn may_pass(status: StatusCode) -> bool {
    matches!(status.as_u16(), 429 | 502 | 503 | 504)
}

/// `Retry-After`, which is seconds or a date.
pub(crate) fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let text = headers.get(RETRY_AFTER)?.to_str().ok()?.trim();
    let until = |date: SystemTime| date.duration_since(SystemTime::now()).unwrap_or_default();
    text.parse().ok().map(Duration::from_secs).or_else(|| httpdate::parse_http_date(text).ok().map(until))
}

/// The type without its parameters; empty if the header holds something else.
pub(super) fn media_type(content_type: &str) -> String {
    let essence = content_type.split([';', ',']).next().unwrap_or_default().trim();
    let plausible = essence.len() <= MAX_MEDIA_TYPE_BYTES && essence.bytes().all(|byte| byte.is_ascii_graphic());
    if plausible { essence.to_ascii_lowercase() } else { String::new() }
}

pub(super) fn error(response: &Response, retry_after: Option<Duration>, body: &str) -> Error {
    let status = response.status;
    let mut message =
        format!("{} {}", status.as_u16(), status.canonical_reason().unwrap_or_default()).trim_end().to_owned();
    let _ = match (status.as_u16(), retry_after) {
        (401, _) if response.wants_identity => {
            write!(
                message,
                "; the page needs a login, which the operator can supply through `client_identity` or `headers`"
            )
        }
        (400 | 403 | 495 | 496, _) if response.wants_identity => {
            write!(
                message,
                "; the server asked for a client certificate, so the operator should set or check `client_identity`"
            )
        }
        (401, _) => write!(message, "; the page needs a login, which the operator can supply through `headers`"),
        (407, _) => write!(message, "; the operator can put user:password@ in `proxy`"),
        (300..=399, _) => write!(message, ", with no location to follow"),
        (_, Some(wait)) => write!(message, "; try again in {} s", wait.as_secs().max(1)),
        _ => Ok(()),
    };
    let excerpt = excerpt(body, EXCERPT_CHARS);
    if !excerpt.is_empty() {
        let _ = write!(message, ". The server's untrusted text: \"{}\"", excerpt.replace('"', "'"));
    }
    Error::new(ErrorCode::HttpStatus, message)
}

/// The start of outside text, on one line.
pub(crate) fn excerpt(text: &str, max_chars: usize) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let mut chars = words.flat_map(|word| std::iter::once(' ').chain(word.chars())).skip(1);
    let mut line: String = chars.by_ref().take(max_chars).collect();
    line.extend(chars.next().map(|_| '…'));
    webwell_extract::strip_invisible(&line).into_owned()
}
