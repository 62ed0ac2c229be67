//! Turns what a page shows into lines and tables, for each direction in which its text runs.

use super::axis_ticks::remove_axis_ticks;
use super::limits::MAX_LABEL_WORDS;
use super::line_numbers::remove_line_numbers;
use super::margin_notes::is_margin_gap;
use crate::pdf::geometry::Rect;
use crate::pdf::inline;
use crate::pdf::paint::{Painted, Word};
use crate::pdf::phrases::{Phrase, phrases};
use crate::pdf::right_to_left;
use crate::pdf::tables::{MAX_PHRASES, Rules, Table, take_tables};
use crate::pdf::text::is_list_marker;

/// The text of a page that runs in one direction.
pub(in crate::pdf) struct Layer {
    pub bounds: Rect,
    /// In drawing order.
    pub lines: Vec<Phrase>,
    pub tables: Vec<Table>,
    pub figures: Vec<Rect>,
    /// The running headers and footers that no earlier page has.
    pub running: Vec<Phrase>,
    /// Whether it has too much text to be searched for tables without rules.
    pub is_too_dense: bool,
}

/// The page's main direction comes first.
pub(in crate::pdf) fn layers(page: Painted) -> Vec<Layer> {
    let mut directions: [Vec<Word>; 4] = Default::default();
    for word in page.words {
        directions[usize::from(word.turns)].push(word);
    }
    directions.sort_by_key(|words| std::cmp::Reverse(words.iter().map(|word| word.text.len()).sum::<usize>()));
    let (mut own, labels): (Vec<_>, Vec<_>) =
        directions.into_iter().enumerate().partition(|(rank, words)| *rank == 0 || words.len() > MAX_LABEL_WORDS);
    own.retain(|(_, words)| !words.is_empty());
    let mut labels: Vec<Phrase> = labels.into_iter().flat_map(|(_, words)| phrases(words, &[])).collect();
    let layers = own.into_iter().map(|(_, words)| {
        let turns = words[0].turns;
        let bounds = page.bounds.turned(turns);
        let mirror = (right_to_left::share(&words) > 0.5).then_some(bounds);
        let rules = Rules::new(&page.shapes.turned(turns));
        let mut phrases = phrases(words, &rules.verticals);
        let after = phrases.last().map_or(0, |last| last.order + 1);
        phrases.extend(labels.drain(..).zip(after..).map(|(label, order)| as_level(&label, turns, order)));
        remove_line_numbers(&mut phrases);
        let is_too_dense = phrases.len() > MAX_PHRASES;
        let tables = take_tables(&mut phrases, &rules, bounds);
        remove_axis_ticks(&mut phrases, &rules.figures);
        let layer =
            Layer { bounds, lines: lines(phrases), tables, figures: rules.figures, running: Vec::new(), is_too_dense };
        layer.in_reading_order(mirror)
    });
    layers.collect()
}

impl Layer {
    fn in_reading_order(mut self, mirror: Option<Rect>) -> Self {
        let reorder = |lines: &mut Vec<Phrase>| {
            *lines = lines.drain(..).map(|line| right_to_left::in_reading_order(line, mirror)).collect();
        };
        reorder(&mut self.lines);
        self.tables.iter_mut().flat_map(|table| &mut table.rows).flatten().for_each(reorder);
        if let Some(page) = mirror {
            self.tables.iter_mut().flat_map(|table| &mut table.rows).for_each(|row| row.reverse());
            for rect in self.tables.iter_mut().map(|table| &mut table.rect).chain(&mut self.figures) {
                *rect = right_to_left::mirrored(*rect, page);
            }
        }
        self
    }
}

/// A sideways phrase as one word that covers the same area.
fn as_level(label: &Phrase, turns: u8, order: usize) -> Phrase {
    let first = &label.words[0];
    let rect = label.rect.turned(4 + turns - first.turns);
    let text = inline::markdown(label);
    Phrase::new(
        vec![Word { text, link: None, rect, baseline: rect.bottom, ..first.clone() }],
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
            let is_formula = last.is_formula() || phrase.is_formula();
            !is_formula
                && ((last.run == phrase.run && !is_gutter && !is_apart && !is_margin_gap(last, &phrase)) || is_marker)
        };
        match lines.last_mut() {
            Some(line) if line.last().is_some_and(follows) => line.push(phrase),
            _ => lines.push(vec![phrase]),
        }
    }
    lines.into_iter().filter_map(Phrase::joined).collect()
}
