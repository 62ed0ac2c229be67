//! The limits on what a file may unpack to, and the errors of binary files. `docs/formats.md` states them.

// Most limits belong to one optional format.
#![cfg_attr(not(all(feature = "office", feature = "pdf-images", feature = "feeds")), allow(dead_code))]

use crate::Error;

pub(super) const MIB: usize = 1 << 20;

pub(super) const MAX_GUNZIPPED_BYTES: usize = 64 * MIB;

/// One part of a ZIP package, and all the parts that are read.
pub(super) const MAX_PART_BYTES: usize = 256 * MIB;
pub(super) const MAX_PACKAGE_BYTES: usize = 512 * MIB;
pub(super) const MAX_ZIP_ENTRIES: usize = 100_000;

pub(super) const MAX_NESTING: usize = 256;
pub(super) const MAX_XML_ELEMENTS: usize = 10_000_000;

/// The cells of one sheet that hold something, and the places of one table, empty ones included.
pub(super) const MAX_CELLS: usize = 4_000_000;
pub(super) const MAX_TABLE_PLACES: usize = 20_000_000;
/// A short file can refer to one long string from every cell.
const MAX_CONTENT_BYTES: usize = 128 * MIB;
/// Longer text is not repeated in each place that its cell spans.
pub(super) const MAX_REPEATED_BYTES: usize = 200;

pub(super) const MAX_FEED_ENTRIES: usize = 20_000;
/// For one entry.
pub(super) const MAX_ENCLOSURES: usize = 20;
/// Each entry keeps a copy of the address that its links start from.
pub(super) const MAX_BASE_BYTES: usize = 2048;
/// Markdown may be this many times the size of a text format's source, beyond a small file's allowance.
const MAX_GROWTH: usize = 4;

/// A title or an author's name.
pub(super) const MAX_LABEL_CHARS: usize = 300;

pub(super) const MAX_PIXELS: u64 = 110_000_000;
/// As base64 this is under 1 MB, which every MCP client takes.
pub(super) const MAX_PICTURE_BYTES: usize = 740_000;
/// Model APIs refuse longer sides when a conversation holds many images.
pub(super) const MAX_PICTURE_SIDE: u32 = 2000;

pub(super) const MAX_OCR_PAGES: usize = 5;

pub(super) fn damaged(name: &str) -> Error {
    Error::Failed(format!("the {name} is damaged or cut short; look for another copy"))
}

pub(super) fn locked(name: &str) -> Error {
    Error::Failed(format!("the {name} is locked with a password or DRM; look for an unlocked copy"))
}

pub(super) fn out_of_memory() -> Error {
    Error::Exhausted("reading the file needs more memory than the worker has; look for a smaller one".into())
}

/// `limit` is what the file may have, such as `256 levels of nesting`.
pub(super) fn over(limit: std::fmt::Arguments) -> Error {
    Error::Failed(format!("the file is past the limit of {limit}; look for a smaller one"))
}

/// `bytes` is the text of a workbook, or of all that a document embeds.
pub(super) fn check_content(bytes: usize) -> Result<(), Error> {
    if bytes > MAX_CONTENT_BYTES {
        return Err(over(format_args!("{} MiB of text", MAX_CONTENT_BYTES / MIB)));
    }
    Ok(())
}

/// Relative links can make a short source very long.
pub(super) fn check_growth(written: usize, source: &str) -> Result<(), Error> {
    if written > MIB + MAX_GROWTH * source.len() {
        return Err(over(format_args!("{MAX_GROWTH} times its own size as Markdown")));
    }
    Ok(())
}

/// A title or a name on one line of bounded length, if there is one.
pub(super) fn label(text: &str) -> Option<String> {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    (!line.is_empty()).then(|| line.chars().take(MAX_LABEL_CHARS).collect())
}
