//! Bytes to text in the order that browsers use: byte order mark, header, `<meta>`, detector.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

use crate::html::meta_tags;
use crate::{Input, Kind};

/// The standard asks for 1,024 bytes, but browsers also honour a `<meta>` later in the head.
const META_WINDOW: usize = 16 * 1024;
/// The detector is slow, and sure of itself long before this many bytes.
const DETECTOR_WINDOW: usize = 256 * 1024;

pub(crate) fn decode<'a>(input: &Input<'a>, kind: Kind) -> Cow<'a, str> {
    let encoding = (input.content_type.and_then(parameter))
        .or_else(|| (kind == Kind::Html).then(|| from_meta(input.bytes)).flatten())
        .unwrap_or_else(|| detect(input.bytes));
    // `decode` lets a byte order mark override the encoding.
    encoding.decode(input.bytes).0
}

/// The encoding that the `charset` parameter of a content type names.
pub(crate) fn parameter(content_type: &str) -> Option<&'static Encoding> {
    let lower = content_type.to_ascii_lowercase();
    let value = lower.split_once("charset")?.1.trim_start().strip_prefix('=')?.trim_start_matches([' ', '"', '\'']);
    Encoding::for_label_no_replacement(value.split([';', ',', ' ', '"', '\'']).next()?.as_bytes())
}

fn from_meta(bytes: &[u8]) -> Option<&'static Encoding> {
    let named = meta_tags(&bytes[..bytes.len().min(META_WINDOW)]).find_map(|[charset, http_equiv, content]| {
        if http_equiv.eq_ignore_ascii_case(b"content-type") && charset.is_empty() {
            parameter(&String::from_utf8_lossy(content))
        } else {
            Encoding::for_label_no_replacement(charset)
        }
    });
    // A tag that could be read as ASCII is not in UTF-16, whatever it says.
    named.map(Encoding::output_encoding)
}

fn detect(bytes: &[u8]) -> &'static Encoding {
    // The detector's own answer for valid UTF-8, at a hundredth of its cost.
    if Encoding::utf8_valid_up_to(bytes) == bytes.len() {
        return UTF_8;
    }
    let window = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + DETECTOR_WINDOW);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // Not marked as the end, because the body may have been cut inside a character.
    detector.feed(&bytes[..window], false);
    detector.guess(None, Utf8Detection::Allow)
}
