//! Reads HTML: parse into a flat tree, reduce it to what a reader sees, choose the content, write Markdown.
#![allow(dead_code)]

pub(crate) mod select;
mod shape;
mod tree;
mod write;

use crate::{Document, Error, Input, Mode};
use tree::{Dom, Tag};

/// Converts a decoded page, in readable or full mode.
pub(crate) fn convert(text: &str, input: &Input) -> Result<Document, Error> {
    let (dom, mut document) = read(text, input)?;
    let keep =
        if input.mode == Mode::Full { vec![true; dom.len()] } else { select::choose(&dom, input, &mut document)? };
    (document.content, document.anchors) = write::markdown(&dom, &keep, input.url, &input.stop)?;
    if document.content.trim().is_empty() {
        return Err(Error::NoText("the page has no text".into()));
    }
    Ok(document)
}

/// The tree that content is chosen from, and a document with the page's title and metadata.
fn read<'a>(text: &'a str, input: &Input) -> Result<(Dom<'a>, Document), Error> {
    let mut dom = tree::parse(text, text.starts_with("<?xml"), &input.stop)?;
    let title = (0..dom.len()).find(|&id| dom.tag(id) == Tag::Title).map(|id| dom.line(id, 500));
    shape::shape(&mut dom, &input.stop)?;
    Ok((dom, Document { title: title.unwrap_or_default(), ..Document::default() }))
}
