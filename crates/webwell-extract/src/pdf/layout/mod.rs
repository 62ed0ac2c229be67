//! Turns what a page shows into lines and tables, and those into paragraphs in reading order.

mod blocks;
mod furniture;
mod line_numbers;
mod order;
mod paragraphs;

use self::blocks::Block;
pub(super) use self::furniture::remove_furniture;
pub(super) use self::paragraphs::Paragraph;
use super::geometry::Rect;
use super::paint::{Painted, Word};
use super::phrases::{Phrase, phrases};
use super::tables::{Rules, Table, take_tables};
use super::text::is_list_marker;

/// Sideways text with more words than this is laid out on its own. Less is a label or a column heading.
const MAX_LABEL_WORDS: usize = 60;

/// The text of a page that runs in one direction.
pub(super) struct Sheet {
    bounds: Rect,
    /// In drawing order.
    lines: Vec<Phrase>,
    tables: Vec<Table>,
    figures: Vec<Rect>,
}

pub(super) enum Item {
    Paragraph(Paragraph),
    Table(Table),
}

/// The page's main direction comes first.
pub(super) fn sheets(page: Painted) -> Vec<Sheet> {
    let mut directions: [Vec<Word>; 4] = Default::default();
    for word in page.words {
        directions[usize::from(word.turns)].push(word);
    }
    directions.sort_by_key(|words| std::cmp::Reverse(words.iter().map(|word| word.text.len()).sum::<usize>()));
    let (mut own, labels): (Vec<_>, Vec<_>) =
        directions.into_iter().enumerate().partition(|(rank, words)| *rank == 0 || words.len() > MAX_LABEL_WORDS);
    own.retain(|(_, words)| !words.is_empty());
    let mut labels: Vec<Phrase> = labels.into_iter().flat_map(|(_, words)| phrases(words, &[])).collect();
    let sheets = own.into_iter().map(|(_, words)| {
        let turns = words[0].turns;
        let rules = Rules::new(&page.shapes.turned(turns));
        let mut phrases = phrases(words, &rules.uprights);
        let after = phrases.last().map_or(0, |last| last.order + 1);
        phrases.extend(labels.drain(..).zip(after..).map(|(label, order)| as_level(label, turns, order)));
        line_numbers::remove_line_numbers(&mut phrases);
        let bounds = page.bounds.turned(turns);
        let tables = take_tables(&mut phrases, &rules, bounds);
        Sheet { bounds, lines: lines(phrases), tables, figures: rules.figures }
    });
    sheets.collect()
}

/// A sideways phrase as one word that covers the same area.
fn as_level(label: Phrase, turns: u8, order: usize) -> Phrase {
    let first = &label.words[0];
    let rect = label.rect.turned(4 + turns - first.turns);
    Phrase::new(
        vec![Word { text: label.text, rect, baseline: rect.bottom, ..first.clone() }],
        order,
        usize::MAX - order,
    )
}

/// Joins the phrases of each line again, except across the gutter between two columns.
fn lines(phrases: Vec<Phrase>) -> Vec<Phrase> {
    let mut lines: Vec<Vec<Phrase>> = Vec::new();
    for phrase in phrases {
        let follows = |last: &Phrase| {
            let gap = (phrase.rect.left - last.rect.right) / phrase.size();
            let is_gutter = gap > 0.9 && last.ems() > 10.0 && phrase.ems() > 10.0 && !phrase.style.face.mono;
            let is_marker =
                is_list_marker(&last.text) && (0.0..4.0).contains(&gap) && last.rect.y_overlap(phrase.rect) > 0.0;
            let is_apart = gap > 10.0
                && !last.leads()
                && !phrase.is_numeric()
                && !last.style.face.mono
                && last.style != phrase.style;
            (last.stroke == phrase.stroke && !is_gutter && !is_apart) || is_marker
        };
        match lines.last_mut() {
            Some(line) if line.last().is_some_and(follows) => line.push(phrase),
            _ => lines.push(vec![phrase]),
        }
    }
    lines.into_iter().filter_map(Phrase::joined).collect()
}

impl Sheet {
    pub(super) fn into_items(self) -> Vec<Item> {
        let blocks = blocks::blocks(self.lines);
        let mut parts: Vec<Part> =
            blocks.into_iter().map(Part::Text).chain(self.tables.into_iter().map(Part::Table)).collect();
        parts.sort_by_key(|part| match part {
            Part::Text(block) => block.lines[0].order,
            Part::Table(table) => table.order,
        });
        let places: Vec<order::Place> = (parts.iter())
            .map(|part| match part {
                Part::Text(block) => order::Place { rect: block.rect, is_column: block.is_column() },
                Part::Table(table) => order::Place { rect: table.rect, is_column: false },
            })
            .collect();
        let mut parts: Vec<Option<Part>> = parts.into_iter().map(Some).collect();
        let mut items = Vec::new();
        for part in order::reading_order(&places).into_iter().filter_map(|index| parts[index].take()) {
            match part {
                Part::Text(block) => paragraphs::split(block, &self.figures, &mut items),
                Part::Table(table) => items.push(Item::Table(table)),
            }
        }
        items
    }
}

enum Part {
    Text(Block),
    Table(Table),
}
