//! Lays out the cells of a spreadsheet as the tables and notes that a reader sees in them.
//!
//! Only cells that hold something are kept, so a far corner costs nothing.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};
use std::rc::Rc;

use super::marks;
use super::running_lines::RunningLines;
use crate::formats::limits::{self, MAX_CELLS, MAX_REPEATED_BYTES, MAX_TABLE_PLACES};
use crate::markdown::{Block, Span, Writer};
use crate::{Document, Error};

/// A table to the side of another is its own if it starts at least this many rows lower.
const MIN_STAGGER: u32 = 2;

#[derive(Clone, Default)]
pub(super) struct Cell {
    pub(super) row: u32,
    pub(super) column: u32,
    /// As the spreadsheet shows it, with marks.
    pub(super) text: Rc<str>,
    pub(super) link: Option<Rc<str>>,
}

#[derive(Default)]
pub(super) struct Sheet {
    pub(super) name: String,
    pub(super) cells: Vec<Cell>,
    /// The rows and columns of each merged area.
    pub(super) merges: Vec<[RangeInclusive<u32>; 2]>,
    /// Ascending. A gap that they make parts no tables.
    pub(super) hidden_rows: Vec<Range<u32>>,
    /// Comments, text boxes and the names of charts.
    pub(super) notes: Vec<Block>,
}

/// Takes sheets one at a time.
#[derive(Default)]
pub(super) struct Workbook {
    writer: Writer<'static>,
    pub(super) hidden_sheets: usize,
    pub(super) hidden_cells: usize,
    pub(super) illegible_cells: usize,
    pub(super) is_damaged: bool,
    pub(super) running_lines: RunningLines,
}

impl Sheet {
    pub(super) fn push(&mut self, cell: Cell) -> Result<(), Error> {
        if self.cells.len() == MAX_CELLS {
            return Err(limits::over(format_args!("{MAX_CELLS} filled cells in a sheet")));
        }
        self.cells.push(cell);
        Ok(())
    }

    pub(super) fn sort(&mut self) {
        self.cells.sort_by_key(|cell| (cell.row, cell.column));
        self.cells.dedup_by_key(|cell| (cell.row, cell.column));
    }

    /// The index of a cell, once they are sorted.
    pub(super) fn find(&self, row: u32, column: u32) -> Option<usize> {
        self.cells.binary_search_by_key(&(row, column), |cell| (cell.row, cell.column)).ok()
    }

    /// Repeats a merged cell's text in the rows and columns that it spans, where those hold anything else.
    fn spread_merges(&mut self) -> Result<(), Error> {
        let rows: Vec<u32> = self.cells.chunk_by(|a, b| a.row == b.row).map(|row| row[0].row).collect();
        let columns: Vec<u32> = column_tops(&self.cells).into_keys().collect();
        let within = |all: &[u32], span: &RangeInclusive<u32>| {
            all.partition_point(|at| at < span.start())..all.partition_point(|at| at <= span.end())
        };
        let merges = std::mem::take(&mut self.merges).into_iter();
        let merges: Vec<_> =
            merges.filter_map(|area| Some((self.find(*area[0].start(), *area[1].start())?, area))).collect();
        let count = self.cells.len();
        for (index, [down, across]) in merges {
            let cell = self.cells[index].clone();
            let is_alone = self.cells[..count].get(index + 1).is_none_or(|next| next.row != cell.row);
            let is_banner = is_alone && cell.column == columns[0] && across.end() > across.start();
            if is_banner || cell.text.len() > MAX_REPEATED_BYTES {
                continue;
            }
            for &row in rows.get(within(&rows, &down)).unwrap_or_default() {
                for &column in columns.get(within(&columns, &across)).unwrap_or_default() {
                    self.push(Cell { row, column, ..cell.clone() })?;
                }
            }
        }
        self.sort();
        Ok(())
    }

    /// Runs of rows that belong together. A blank row ends one, unless the same table goes on below it.
    fn bands(&self) -> Vec<&[Cell]> {
        let touches = |above: &Cell, below: &Cell| {
            let first = self.hidden_rows.partition_point(|hidden| hidden.start <= above.row);
            let between = self.hidden_rows[first..].iter().take_while(|hidden| hidden.start < below.row);
            (below.row - above.row) as usize <= 1 + between.map(ExactSizeIterator::len).sum::<usize>()
        };
        let mut bands: Vec<(Range<usize>, RangeInclusive<u32>)> = Vec::new();
        for band in self.cells.chunk_by(|above, below| above.row == below.row || touches(above, below)) {
            let columns = || band.iter().map(|cell| cell.column);
            let (left, right) = (columns().min().unwrap_or(0), columns().max().unwrap_or(0));
            let first_row = band.chunk_by(|a, b| a.row == b.row).find(|row| row.len() > 1).unwrap_or_default();
            let start = bands.last().map_or(0, |(cells, _)| cells.end);
            match bands.last_mut() {
                Some((cells, span))
                    if span.start() < span.end()
                        && span.contains(&left)
                        && span.contains(&right)
                        && (has_number(first_row)
                            || (self.cells[cells.start].row == self.cells[start - 1].row && !first_row.is_empty())) =>
                {
                    cells.end += band.len();
                }
                _ => bands.push((start..start + band.len(), left..=right)),
            }
        }
        bands.into_iter().map(|(cells, _)| &self.cells[cells]).collect()
    }
}

impl Workbook {
    pub(super) fn add(&mut self, mut sheet: Sheet) -> Result<(), Error> {
        if sheet.cells.is_empty() && sheet.notes.is_empty() {
            return Ok(());
        }
        sheet.sort();
        if !sheet.merges.is_empty() {
            sheet.spread_merges()?;
        }
        self.writer.write(&Block::Heading(2, Span::plain(&sheet.name)));
        for band in sheet.bands() {
            match &side_by_side(band)[..] {
                [_] => self.region(band)?,
                starts => {
                    let mut regions = vec![Vec::new(); starts.len()];
                    for cell in band {
                        regions[starts.partition_point(|&start| start <= cell.column) - 1].push(cell.clone());
                    }
                    regions.iter().try_for_each(|region| self.region(region))?;
                }
            }
        }
        for note in &sheet.notes {
            self.writer.write(note);
        }
        Ok(())
    }

    /// A table, after the lines that stand alone above it.
    fn region(&mut self, cells: &[Cell]) -> Result<(), Error> {
        let columns: Vec<u32> = column_tops(cells).into_keys().collect();
        let mut rows = cells.chunk_by(|a, b| a.row == b.row).peekable();
        if rows.clone().count().saturating_mul(columns.len()) > MAX_TABLE_PLACES {
            return Err(limits::over(format_args!("{MAX_TABLE_PLACES} places in a table, empty ones included")));
        }
        let is_series = columns.len() == 1 && cells.len() > 1 && has_number(cells);
        while let Some(title) = rows.next_if(|row| !is_series && row.len() == 1 && row[0].column == columns[0]) {
            self.writer.write(&Block::Paragraph(spans(&title[0])));
            self.check(&[])?;
        }
        for (index, row) in rows.enumerate() {
            self.check(row)?;
            let mut places = vec![Vec::new(); columns.len()];
            for cell in row {
                places[columns.partition_point(|&column| column < cell.column)] = spans(cell);
            }
            self.writer.row(&places, columns.len(), index == 0);
        }
        Ok(())
    }

    /// Whether there is room for the next row.
    fn check(&self, row: &[Cell]) -> Result<(), Error> {
        limits::check_content(self.writer.len() + row.iter().map(|cell| cell.text.len()).sum::<usize>())
    }

    pub(super) fn finish(mut self) -> Document {
        self.running_lines.blocks().for_each(|line| self.writer.write(&line));
        let hidden = [
            (self.hidden_sheets, "hidden sheets"),
            (self.hidden_cells, "cells in hidden or filtered rows and columns"),
            (self.illegible_cells, "cells with tiny text, or text in the colour of its ground,"),
        ];
        let warnings =
            hidden.iter().filter(|kind| kind.0 > 0).map(|(count, what)| format!("{what} were left out: {count}"));
        Document { warnings: warnings.collect(), incomplete: self.is_damaged, ..self.writer.finish() }
    }
}

/// The first column of each table in a band. A blank column inside a table is common, and cutting there would part
/// values from their labels; so the table that starts lower must be wide, and open with a header of its own.
fn side_by_side(band: &[Cell]) -> Vec<u32> {
    let tops: Vec<(u32, u32)> = column_tops(band).into_iter().collect();
    let groups: Vec<_> = tops.chunk_by(|a, b| a.0 + 1 == b.0).collect();
    // A title above one column does not count as the table's start.
    let top = |group: &[(u32, u32)]| {
        let mut rows: Vec<u32> = group.iter().map(|column| column.1).collect();
        rows.sort_unstable();
        rows.get(1).copied()
    };
    let mut starts = vec![tops[0].0];
    for pair in groups.windows(2) {
        let Some((left, right)) = top(pair[0]).zip(top(pair[1])) else { continue };
        let (row, lower) = if left > right { (left, pair[0]) } else { (right, pair[1]) };
        let at = |column: u32| band.partition_point(|cell| (cell.row, cell.column) < (row, column));
        if left.abs_diff(right) >= MIN_STAGGER && !has_number(&band[at(lower[0].0)..at(lower[lower.len() - 1].0 + 1)]) {
            starts.push(pair[1][0].0);
        }
    }
    starts
}

/// The columns that hold something, each with its first row.
fn column_tops(cells: &[Cell]) -> BTreeMap<u32, u32> {
    let mut tops = BTreeMap::new();
    for cell in cells {
        tops.entry(cell.column).or_insert(cell.row);
    }
    tops
}

/// A mark for a missing value counts, since no header has one either.
fn has_number(cells: &[Cell]) -> bool {
    const MISSING: [&str; 6] = ["NA", "N/A", "#N/A", "n/a", "n.a.", "n.d."];
    let is_number = |text: &str| {
        text.contains(|c: char| c.is_ascii_digit())
            && (!text.contains(char::is_alphabetic) || text.parse::<f64>().is_ok())
    };
    cells.iter().any(|cell| is_number(&cell.text) || MISSING.contains(&&*cell.text))
}

fn spans(cell: &Cell) -> Vec<Span> {
    let text = marks::spans(&cell.text, &mut None);
    match &cell.link {
        Some(url) if *url != cell.text => vec![Span::Link(url.to_string(), text)],
        _ => text,
    }
}
