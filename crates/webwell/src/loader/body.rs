//! Reads a response's body into room that was reserved for it.

use std::sync::Arc;

use http::header::{CONTENT_ENCODING, CONTENT_LENGTH};
use http::{HeaderMap, StatusCode};

use super::headers;
use crate::Error;
use crate::budget::{Lease, SMALL_BODY_BYTES, Scope};
use crate::convert::Source;
use crate::transport::{Ending, Phase, Response};

/// Reserving this little first lets very many slow servers wait side by side.
const FIRST_PART_BYTES: usize = 32 << 10;

/// A body, and the room that it takes.
pub(super) struct HeldBody {
    pub(super) source: Arc<Source>,
    pub(super) _lease: Lease,
}

/// Reads to the end, or past `cap`. If only the whole body is of use, one that is declared too long is not read.
pub(super) async fn read_rest(
    response: &mut Response,
    cap: usize,
    needs_whole: bool,
    scope: &Scope,
) -> Result<(Ending, Lease), Error> {
    let declared = declared_length(&response.headers);
    let mut lease = scope.reserve_small_body(0).await?;
    if needs_whole && declared.is_some_and(|length| length > cap) {
        return Ok((Ending::Capped, lease));
    }
    let decoded = declared.filter(|_| !response.headers.contains_key(CONTENT_ENCODING));
    let most = decoded.unwrap_or(cap).min(cap);
    let parts: &[usize] = match decoded {
        Some(_) => &[FIRST_PART_BYTES, most],
        None => &[FIRST_PART_BYTES, SMALL_BODY_BYTES, most],
    };
    let mut ending = Ending::Capped;
    for part in parts.iter().map(|&part| part.min(most)) {
        lease = if part > SMALL_BODY_BYTES {
            scope.reserve_large_body(part, decoded.is_none()).await?
        } else {
            // No call waits for a pool of which it holds a part.
            drop(lease);
            scope.reserve_small_body(part).await?
        };
        Phase::Body.enter();
        if decoded.is_some() {
            response.body.make_room(part);
        }
        ending = response.body.read_up_to(part).await;
        if ending != Ending::Capped {
            break;
        }
    }
    lease.shrink_to(response.body.bytes().len());
    if response.body.may_be_whole() && is_whole_pdf(response.body.bytes()) {
        ending = Ending::Complete;
    }
    if ending == Ending::Complete && response.status == StatusCode::PARTIAL_CONTENT {
        ending = Ending::Broken("the server sent only a range".into());
    }
    Ok((ending, lease))
}

fn is_whole_pdf(bytes: &[u8]) -> bool {
    bytes.starts_with(b"%PDF-") && bytes.trim_ascii_end().ends_with(b"%%EOF")
}

/// A length beside `Transfer-Encoding` says nothing (RFC 9112, section 6.3).
fn declared_length(response: &HeaderMap) -> Option<usize> {
    let length = headers::text(response, CONTENT_LENGTH)?.parse().ok();
    length.filter(|_| !response.contains_key(http::header::TRANSFER_ENCODING))
}
