//! Chooses a page's main content, block by block. `docs/content-selection.md` has the method.
//!
//! The page is cut into blocks, learned token weights, two forests and a small network score each, a cut-off is set
//! for the page, and a few rules keep its structure whole. The writer takes the result as one flag for each node.

mod context;
mod decide;
#[cfg(feature = "training")]
mod disguise;
mod explain;
mod features;
mod hints;
mod layout;
mod lexicon;
mod measure;
mod model;
mod network;
mod nodes;
mod page;
#[cfg(test)]
mod tests;
mod text;
#[cfg(feature = "training")]
pub mod training;

pub use decide::Fate;
pub use explain::{ScoredBlock, explain};

use super::tree::Dom;
use crate::{Document, Error, Input};
use layout::Layout;
use lexicon::Opinion;
use model::Model;
use page::Page;

/// For each node, whether it is main content. Only the entries of text and image nodes are read.
///
/// `document` already has its title and metadata, and takes any warning.
pub(super) fn choose(dom: &Dom, input: &Input, document: &mut Document) -> Result<Vec<bool>, Error> {
    choose_with(&Model::shipped(), dom, input, document)
}

fn choose_with(model: &Model, dom: &Dom, input: &Input, document: &mut Document) -> Result<Vec<bool>, Error> {
    let choice = Choice::new(model, dom, input, document)?;
    if choice.fates.contains(&Fate::Widened) {
        document
            .warnings
            .push("the main content was hard to tell, so the result may include other parts of the page".into());
    }
    Ok(nodes::keep(dom, &choice.page, &choice.fates))
}

/// A page's blocks, each with the probability that it is content and what became of it.
struct Choice {
    page: Page,
    chances: Vec<f32>,
    fates: Vec<Fate>,
}

impl Choice {
    fn new(model: &Model, dom: &Dom, input: &Input, document: &Document) -> Result<Self, Error> {
        let page = Page::new(dom, input, document);
        if page.blocks.is_empty() {
            return Ok(Self { page, chances: Vec::new(), fates: Vec::new() });
        }
        input.stop.check()?;
        let layout = Layout::new(&page);
        let opinion = Opinion::new(&page, &layout, model);
        let features = features::features(&page, &layout, &opinion);
        let mut odds = model.first.score(features.rows().map(|row| [row, &[]]));
        input.stop.check()?;

        let context = context::context(&page, &layout, &odds);
        let hopeful = features.rows().zip(&odds).filter(|&(_, &odds)| odds > context::HOPELESS);
        let rows: Vec<_> = hopeful.zip(context.rows()).map(|((row, _), context)| [row, context]).collect();
        let corrections = model.second.score(rows.iter().copied());
        let hopeful = odds.iter_mut().filter(|odds| **odds > context::HOPELESS);
        for ((odds, correction), row) in hopeful.zip(corrections).zip(rows) {
            *odds = f32::midpoint(*odds + correction, model.network.score(row));
        }
        let chances: Vec<f32> = odds.into_iter().map(context::probability).collect();
        let fates = decide::decide(dom, &page, &layout, &chances);
        Ok(Self { page, chances, fates })
    }
}
