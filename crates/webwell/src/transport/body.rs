//! Streams a response body through its decoders, counting decoded bytes so that a bomb stops at the cap.

use std::io;

use futures_util::{StreamExt, TryStreamExt};
use http::HeaderMap;
use http_body_util::BodyExt;
use hyper::body::Incoming;
use tokio::io::AsyncReadExt;

use super::encoding::{self, Reader};
use super::failure::why_broken;

const CHUNK_BYTES: usize = 64 << 10;

pub(crate) struct Body {
    reader: Reader,
    bytes: Vec<u8>,
    ending: Option<Ending>,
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
    pub(super) fn new(body: Incoming, headers: &HeaderMap) -> Self {
        let wire = body.into_data_stream().map_err(io::Error::other).boxed();
        Self { reader: Reader::new(encoding::decode(wire, headers)), bytes: Vec::new(), ending: None }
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
                Err(error) => self.ending = Some(Ending::Broken(why_broken(&error))),
            }
        }
    }

    /// What has been read so far.
    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(crate) fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }
}
