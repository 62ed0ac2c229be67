//! What the trainer needs of selection, so that features have one definition. Not part of the public API.
#![allow(missing_docs, clippy::missing_errors_doc, clippy::missing_panics_doc)]

pub use super::disguise::Disguise;
use super::layout::Layout;
use super::lexicon::{self, Opinion};
use super::measure::Table;
use super::model::{self, Model};
use super::page::Page;
use super::text::Token;
use super::{ScoredBlock, choose_with, context, explain, features};
use crate::html::Parsed;
use crate::{Error, Input};

pub fn decode(bytes: &[u8]) -> String {
    crate::charset::decode(&Input::new(bytes), crate::Kind::Html).into_owned()
}

pub struct Weights<'a>(Model<'a>);

impl<'a> Weights<'a> {
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        Model::parse(bytes).map(Self)
    }
}

/// A page that has been read once, to be measured under many weights.
pub struct Sample<'a> {
    input: Input<'a>,
    parsed: Parsed<'a>,
    page: Page,
    layout: Layout,
}

/// A token's place in a table of weights, and what it counts for.
pub type Term = (usize, f32);

impl<'a> Sample<'a> {
    pub fn new(text: &'a str, input: Input<'a>) -> Result<Self, Error> {
        let parsed = Parsed::read(text, &input)?;
        let page = Page::new(&parsed.dom, &input, &parsed.document);
        Ok(Self { layout: Layout::new(&page), input, parsed, page })
    }

    /// The page with only the `kept` blocks, and in disguise.
    #[must_use]
    pub fn disguised(self, disguise: Disguise, kept: &[usize]) -> Self {
        let Self { input, mut parsed, page, .. } = self;
        let page = disguise.apply(&mut parsed, &input, &page, kept);
        Self { layout: Layout::new(&page), input, parsed, page }
    }

    /// Each block's text, and the first block that is made from the same template.
    pub fn texts(&self) -> Vec<(String, usize)> {
        let texts = self.page.blocks.iter().map(|block| explain::line(&self.parsed.dom, block));
        texts.zip(self.layout.templates.iter().copied()).collect()
    }

    pub fn heading_terms(&self, block: usize) -> Vec<Term> {
        let outline = std::iter::successors(Some(block), |&at| self.layout.heads[at]);
        let heads = outline.filter(|&at| self.layout.is_head[at]);
        let tokens: Vec<_> = heads.flat_map(|at| lexicon::heading(&self.page, &self.page.blocks[at])).collect();
        terms((&tokens, 1.0)).collect()
    }

    pub fn kind_terms(&self) -> Vec<Term> {
        let slots = lexicon::kind_slots(&self.page);
        slots.iter().map(|&slot| (slot, model::kind_scale(slots.len()))).collect()
    }

    pub fn wording_terms(&self, block: usize) -> Vec<Term> {
        let block = &self.page.blocks[block];
        terms(lexicon::wording(&self.page, block)).chain(terms((&lexicon::form(&self.page, block), 1.0))).collect()
    }

    pub fn markup_terms(&self, block: usize) -> Vec<Term> {
        let (page, block) = (&self.page, &self.page.blocks[block]);
        let groups = std::iter::successors(Some(block.group), |&group| (group > 0).then(|| page.groups[group].parent));
        let outer = groups.flat_map(|group| terms(lexicon::group_markup(page, &page.groups[group])));
        terms(lexicon::block_markup(page, block)).chain(outer).collect()
    }

    /// For each block: its first odds, and its features. Those of the second forest are there if it is not hopeless.
    pub fn rows(&self, Weights(model): &Weights) -> Vec<(f32, Vec<u8>)> {
        if self.page.blocks.is_empty() {
            return Vec::new();
        }
        let layout = &self.layout;
        let features = features::features(&self.page, layout, &Opinion::new(&self.page, layout, model));
        let odds = model.first.score(features.rows().map(|row| [row, &[]]));
        let context =
            if model.first.is_empty() { Table::default() } else { context::context(&self.page, layout, &odds) };
        let mut context = context.rows();
        let mut rest = |odds: f32| if odds > context::HOPELESS { context.next().unwrap_or_default() } else { &[] };
        features.rows().zip(odds).map(|(row, odds)| (odds, [row, rest(odds)].concat())).collect()
    }

    /// How each block is judged with these weights.
    pub fn explain(&self, Weights(model): &Weights) -> Result<Vec<ScoredBlock>, Error> {
        explain::judge(model, &self.parsed, &self.input)
    }

    /// What the product would return with these weights.
    pub fn markdown(&self, Weights(model): &Weights) -> Result<String, Error> {
        let document = self.parsed.convert(&self.input, |dom, document| choose_with(model, dom, &self.input, document));
        Ok(document?.content)
    }
}

fn terms((tokens, scale): (&[Token], f32)) -> impl Iterator<Item = Term> {
    tokens.iter().map(move |&token| (model::token_slot(token), scale))
}
