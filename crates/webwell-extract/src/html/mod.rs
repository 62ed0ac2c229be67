//! Reads HTML: parse into a flat tree, reduce it to what a reader sees, choose the content, write Markdown.

mod assemble;
mod css;
mod embedded;
mod limits;
mod metadata;
mod obstacle;
mod pagination;
mod parsed;
mod payload;
mod post;
mod product;
pub(crate) mod select;
mod shape;
mod tree;
mod unrendered;
mod write;

use crate::{Document, Error, Input};
pub(crate) use embedded::{hidden_ranges, is_element};
pub(crate) use limits::{MAX_DESCRIPTION_BYTES, MAX_FIELD_BYTES};
pub(crate) use metadata::one_line;
use parsed::Parsed;
#[cfg(feature = "office")]
pub(crate) use shape::markup_to_tex;
pub(crate) use tree::{SourceTag, source_tags};

/// Converts a decoded page, in readable or full mode.
pub(crate) fn convert(text: &str, input: &Input) -> Result<Document, Error> {
    let parsed = Parsed::read(text, input)?;
    assemble::document(&parsed, input, || select::choose(&parsed, input))
}
