//! Carries the fates of blocks over to the nodes that the writer reads.

use super::Fate;
use super::page::{Page, inside};
use crate::html::tree::{Dom, Tag};

/// Text goes with its block. An image goes with the text on both sides of it, or else with its caption.
pub(super) fn keep(dom: &Dom, page: &Page, fates: &[Fate]) -> Vec<bool> {
    let mut keep = vec![page.blocks.is_empty(); dom.len()];
    for (block, fate) in page.blocks.iter().zip(fates).filter(|(_, fate)| fate.is_kept()) {
        // White space at the ends of a block is the indentation of code.
        let whole = dom.tag(block.element) == Tag::Pre;
        keep[if whole { block.element..dom.end(block.element) } else { block.nodes.clone() }].fill(fate.is_kept());
    }
    let is_caption = |at: usize| page.blocks[at].inside & inside::FIGURE != 0 && !fates[at].is_kept();
    for image in (0..dom.len()).filter(|&id| dom.tag(id) == Tag::Img) {
        let next = page.before[image] as usize;
        if next > 0 && page.blocks[next - 1].nodes.contains(&image) {
            continue;
        }
        let before = (0..next).rev().take(4).find(|&at| !is_caption(at));
        let after = (next..fates.len()).take(4).find(|&at| !is_caption(at));
        for blocks in dom.ancestors(image).take(16).map(|ancestor| page.blocks_in(dom, ancestor)) {
            let mut sides = [before, after].into_iter().flatten().filter(|side| blocks.contains(side)).peekable();
            if sides.peek().is_some() {
                keep[image] = sides.all(|side| fates[side].is_kept() || page.blocks[side].level == 1);
                break;
            }
        }
    }
    keep
}
