//! Finds a page's tables: first those drawn as a grid, then those with only rows marked, then those that only line up.

mod aligned;
mod banded;
mod columns;
mod grid;
mod lookalikes;
mod margins;
mod rows;
mod ruled;
mod rules;

pub(super) use self::margins::MARGIN;
pub(super) use self::rules::Rules;
use super::geometry::Rect;
use super::phrases::Phrase;

/// A cell's lines of text, from the top.
pub(super) type Cell = Vec<Phrase>;

#[derive(Debug)]
pub(super) struct Table {
    /// All of one length. A cell that spans others is in the top left one.
    pub rows: Vec<Vec<Cell>>,
    pub rect: Rect,
    /// Its place in drawing order.
    pub order: usize,
}

impl Table {
    /// Drops empty rows and columns. `None` unless two of each remain.
    fn new(mut rows: Vec<Vec<Cell>>) -> Option<Self> {
        rows.retain(|row| row.iter().any(|cell| !cell.is_empty()));
        let used: Vec<bool> =
            (0..rows.first()?.len()).map(|column| rows.iter().any(|row| !row[column].is_empty())).collect();
        for row in &mut rows {
            let mut used = used.iter();
            row.retain(|_| used.next() == Some(&true));
            for cell in row.iter_mut().filter(|cell| cell.len() > 1) {
                let lines = text_lines(cell.iter().collect());
                *cell = lines.into_iter().filter_map(|line| Phrase::joined(line.into_iter().cloned())).collect();
            }
        }
        let phrases = || rows.iter().flatten().flatten();
        let (rect, order) =
            (Rect::around(phrases().map(|phrase| phrase.rect)), phrases().map(|phrase| phrase.order).min()?);
        (rows.len() > 1 && rows[0].len() > 1).then_some(Self { rows, rect, order })
    }

    fn cells(&self) -> impl Iterator<Item = &Cell> {
        self.rows.iter().flatten().filter(|cell| !cell.is_empty())
    }

    /// The share of its cells that hold text.
    fn fill(&self) -> f32 {
        self.cells().count() as f32 / (self.rows.len() * self.rows[0].len()) as f32
    }

    /// How many rows have text in more than one cell.
    fn full_rows(&self) -> usize {
        self.rows.iter().filter(|row| row.iter().filter(|cell| !cell.is_empty()).count() > 1).count()
    }

    /// Removes its phrases from the page's.
    fn take_from(&self, phrases: &mut Vec<Phrase>) {
        let held: std::collections::HashSet<_> =
            self.cells().flatten().flat_map(|line| &line.words).map(place).collect();
        phrases.retain(|phrase| !held.contains(&place(&phrase.words[0])));
    }
}

fn place(word: &super::paint::Word) -> (u32, u32) {
    (word.rect.left.to_bits(), word.baseline.to_bits())
}

/// Takes the tables' text out of `phrases`.
pub(super) fn take_tables(phrases: &mut Vec<Phrase>, rules: &Rules, page: Rect) -> Vec<Table> {
    let mut tables = Vec::new();
    for grid in grid::grids(rules) {
        if let Some(table) = ruled::table(&grid, phrases, rules) {
            table.take_from(phrases);
            tables.push(table);
        }
    }
    let outer = margins::take_outer_lines(phrases, page);
    for stack in banded::stacks(rules) {
        for table in banded::tables(&stack, phrases, rules) {
            table.take_from(phrases);
            tables.push(table);
        }
    }
    for table in aligned::tables(phrases, rules, &tables) {
        table.take_from(phrases);
        tables.push(table);
    }
    phrases.extend(outer);
    phrases.sort_by_key(|phrase| phrase.order);
    tables
}

/// Sorts phrases into lines from the top, each from the left.
fn text_lines(mut phrases: Vec<&Phrase>) -> Vec<Vec<&Phrase>> {
    phrases.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    let mut lines: Vec<Vec<&Phrase>> = Vec::new();
    for phrase in phrases {
        match lines.last_mut() {
            Some(line) if phrase.baseline - line[0].baseline < 0.35 * phrase.size().max(line[0].size()) => {
                line.push(phrase);
            }
            _ => lines.push(vec![phrase]),
        }
    }
    for line in &mut lines {
        line.sort_by(|a, b| a.rect.left.total_cmp(&b.rect.left));
    }
    lines
}

fn bounds(line: &[&Phrase]) -> Rect {
    Rect::around(line.iter().map(|phrase| phrase.rect))
}
