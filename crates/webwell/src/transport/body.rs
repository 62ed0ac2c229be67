//! Streams a response body through its decoders, counting decoded bytes so that a bomb stops at the cap.

use std::io;
use std::pin::Pin;

use async_compression::tokio::bufread::{BrotliDecoder, GzipDecoder, ZlibDecoder, ZstdDecoder};
use async_compression::zstd::DParameter;
use futures_util::TryStreamExt;
use http::HeaderMap;
use http::header::CONTENT_ENCODING;
use http_body_util::BodyExt;
use hyper::body::Incoming;
use tokio::io::{AsyncRead, AsyncReadExt, BufReader};
use tokio_util::io::StreamReader;

use super::failure::root_cause;

pub(super) const ENCODINGS: &str = "gzip, br, zstd";
/// Each layer holds a window in memory, and no honest server stacks more.
const MAX_ENCODING_LAYERS: usize = 2;
/// 8 MiB, the most that RFC 9659 lets an HTTP server ask for.
const MAX_ZSTD_WINDOW_LOG: u32 = 23;
const CHUNK_BYTES: usize = 64 << 10;

type Reader = Pin<Box<dyn AsyncRead + Send>>;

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
        let wire: Reader = Box::pin(StreamReader::new(body.into_data_stream().map_err(io::Error::other)));
        let encodings = headers.get_all(CONTENT_ENCODING).iter().filter_map(|value| value.to_str().ok());
        let reader = encodings.flat_map(|list| list.split(',')).rev().take(MAX_ENCODING_LAYERS).fold(wire, decoder);
        Self { reader, bytes: Vec::new(), ending: None }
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
                Err(error) => self.ending = Some(Ending::Broken(root_cause(&error))),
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

fn decoder(inner: Reader, encoding: &str) -> Reader {
    match encoding.trim().to_ascii_lowercase().as_str() {
        "gzip" | "x-gzip" => Box::pin(GzipDecoder::new(BufReader::new(inner))),
        "deflate" => Box::pin(ZlibDecoder::new(BufReader::new(inner))),
        "br" => Box::pin(BrotliDecoder::new(BufReader::new(inner))),
        "zstd" => {
            let mut decoder =
                ZstdDecoder::with_params(BufReader::new(inner), &[DParameter::window_log_max(MAX_ZSTD_WINDOW_LOG)]);
            decoder.multiple_members(true);
            Box::pin(decoder)
        }
        // Browsers ignore a name they don't know; if the bytes really are encoded, sniffing refuses them.
        _ => inner,
    }
}
