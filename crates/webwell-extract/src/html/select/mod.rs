//! Chooses a page's main content.

use super::tree::{Dom, Tag};
use crate::{Document, Error, Input};

/// For each node, whether it is main content. Only the entries of text and image nodes are read.
///
/// `document` already has its title and metadata, and takes any warning.
pub(super) fn choose(dom: &Dom, input: &Input, _document: &mut Document) -> Result<Vec<bool>, Error> {
    input.stop.check()?;
    let mut keep = vec![true; dom.len()];
    for id in 0..dom.len() {
        keep[id] = keep[dom.parent(id)] && !matches!(dom.tag(id), Tag::Nav | Tag::Footer | Tag::Aside);
    }
    Ok(keep)
}
