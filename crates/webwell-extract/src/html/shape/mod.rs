//! Reduces a parsed page to what a reader sees, in plain elements that the selector and the writer understand.
//!
//! One pass reads each element and records edits, and a second applies them. Afterwards nothing hidden is left,
//! a code block is a `Pre` around one text, a formula is a `Math` around its TeX, each tab opens with its label,
//! and footnotes carry their labels. Every look around an element is bounded, so the work is linear.

mod code;
mod colours;
mod consent;
mod drawings;
mod element;
mod frames;
mod hidden;
mod icons;
mod language;
mod lines;
mod lists;
mod masked;
mod math;
mod notes;
mod shaper;
mod tabs;
mod traits;
mod values;
mod widget;

use super::limits::MAX_FRAME_DEPTH;
use super::tree::{self, BODY, Dom, NodeId, Tag};
use crate::{Error, Stop};
#[cfg(feature = "office")]
pub(crate) use math::mathml::markup_to_tex;
use shaper::Shaper;
pub(super) use widget::is_named;

pub(super) fn shape(dom: &mut Dom, stop: &Stop) -> Result<(), Error> {
    shape_at(dom, 0, stop)
}

/// `depth` counts the frames around the document.
fn shape_at(dom: &mut Dom, depth: usize, stop: &Stop) -> Result<(), Error> {
    dom.flatten_shadow_roots();
    let mut shaper = Shaper::new(dom);
    shaper.read_root();
    let mut id = BODY + 1;
    while id < dom.len() {
        stop.check()?;
        if dom.tag(id) != Tag::Text && !shaper.edits.is_removed(id) {
            shaper.element(id);
        }
        id = if shaper.edits.is_removed(id) { dom.end(id) } else { id + 1 };
    }
    shaper.settle_hidden();
    shaper.flatten_code(stop)?;
    shaper.find_delimited_math();
    let is_cut = shaper.traits.sheet.is_cut();
    let Shaper { mut edits, streams, has_frames, .. } = { shaper };
    for (placeholder, content) in streams {
        edits.fill(placeholder, content);
    }
    edits.apply(dom);
    dom.warnings.extend(is_cut.then_some("the page has too many style rules, so some hidden text may be included"));
    if has_frames { show_frames(dom, depth, stop) } else { Ok(()) }
}

/// The nodes that no reader sees, in a page that is otherwise left as it is.
pub(super) fn hidden_nodes(dom: &Dom, stop: &Stop) -> Result<Vec<NodeId>, Error> {
    let mut shaper = Shaper::new(dom);
    shaper.read_root();
    // What is inside a hidden element is read too, as the caller may end an unclosed one early.
    for id in BODY + 1..dom.len() {
        stop.check()?;
        match dom.tag(id) {
            Tag::Text => {}
            Tag::Script | Tag::Style | Tag::Template | Tag::Svg | Tag::Meta => shaper.edits.remove(id),
            _ => _ = shaper.visible_traits(id),
        }
    }
    shaper.settle_hidden();
    Ok((0..dom.len()).filter(|&id| shaper.edits.is_removed(id)).collect())
}

/// Each frame's markup is a page of its own, with its own styles.
fn show_frames(dom: &mut Dom, depth: usize, stop: &Stop) -> Result<(), Error> {
    let mut frames = Vec::new();
    for id in 0..dom.len() {
        let Some(markup) = frames::markup(dom, id) else { continue };
        if depth >= MAX_FRAME_DEPTH {
            dom.warnings.push("frames that lie deep inside other frames were left out");
            break;
        }
        let mut inner = tree::parse(&markup, false, stop)?;
        shape_at(&mut inner, depth + 1, stop)?;
        frames.push((id, dom.adopt(&inner)));
        dom.warnings.append(&mut inner.warnings);
    }
    dom.warnings.sort_unstable();
    dom.warnings.dedup();
    if !frames.is_empty() {
        dom.show_frames(frames);
    }
    Ok(())
}
