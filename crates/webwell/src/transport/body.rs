//! Streams a response body through its decoders, counting decoded bytes so that a bomb stops at the cap.

use std::io;

use futures_util::{StreamExt, TryStreamExt};
use http::Version;
use http::header::{CONTENT_LENGTH, TRANSFER_ENCODING};
use http::response::Parts;
use http_body_util::BodyExt;
use hyper::body::Incoming;
use tokio::io::AsyncReadExt;

use super::encoding::{self, Reader};
use super::failure::{is_cut_short, why_broken};

const CHUNK_BYTES: usize = 64 << 10;

pub(crate) struct Body {
    reader: Reader,
    bytes: Vec<u8>,
    ending: Option<Ending>,
    /// Only the close of the connection marks its end.
    is_close_delimited: bool,
    may_be_whole: bool,
}

/// Why reading stopped.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Ending {
    Complete,
    /// There is more than was asked for.
    Capped,
    /// The connection or the encoding failed, for this cause.
    Broken(String),
}

impl Body {
    pub(super) fn new(body: Incoming, head: &Parts) -> Self {
        let wire = body.into_data_stream().map_err(io::Error::other).boxed();
        let has_framing = head.version >= Version::HTTP_2
            || head.headers.contains_key(CONTENT_LENGTH)
            || head.headers.contains_key(TRANSFER_ENCODING);
        let reader = Reader::new(encoding::decode(wire, &head.headers));
        Self { reader, bytes: Vec::new(), ending: None, is_close_delimited: !has_framing, may_be_whole: false }
    }

    /// Lets it be read up to `limit` without growing step by step, which copies it and leaves spare capacity.
    pub(crate) fn make_room(&mut self, limit: usize) {
        self.bytes.reserve_exact(limit.saturating_add(1).saturating_sub(self.bytes.len()));
    }

    /// Reads until the body ends or more than `limit` bytes are held. It can be called again with a higher limit.
    pub(crate) async fn read_up_to(&mut self, limit: usize) -> Ending {
        loop {
            if self.bytes.len() > limit {
                return Ending::Capped;
            }
            if let Some(ending) = &self.ending {
                return ending.clone();
            }
            let wanted = (limit - self.bytes.len()).saturating_add(1).min(CHUNK_BYTES);
            self.bytes.reserve(wanted);
            match (&mut self.reader).take(wanted as u64).read_buf(&mut self.bytes).await {
                Ok(0) => self.ending = Some(Ending::Complete),
                // A decoder can produce a great deal without touching the socket, and the deadline must get its turn.
                Ok(_) => tokio::task::consume_budget().await,
                Err(error) => {
                    self.may_be_whole = self.is_close_delimited && is_cut_short(&error);
                    self.ending = Some(Ending::Broken(why_broken(&error)));
                }
            }
        }
    }

    /// Whether a broken body may be whole after all: it has no stated length, and many servers leave out TLS's
    /// `close_notify`. Only the format's own end mark can tell.
    pub(crate) fn may_be_whole(&self) -> bool {
        self.may_be_whole
    }

    /// What has been read so far.
    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(crate) fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }
}
