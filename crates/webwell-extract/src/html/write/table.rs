//! Writes tables of data as GFM tables, with their spans spread over a grid. Other tables are plain blocks.

use super::{Flat, Writer};
use crate::Error;
use crate::html::tree::{Attr, Dom, NodeId, Tag};

/// A wider table is written as plain blocks, and a span stops at this column.
const MAX_COLUMNS: usize = 256;

/// The most places in a grid for each cell in the source, beyond a small table's allowance.
const MAX_PLACES_PER_CELL: usize = 8;
const SMALL_TABLE_PLACES: usize = 2048;

/// Longer text is not repeated in each place that its cell spans.
const MAX_REPEATED_BYTES: usize = 200;

/// Without header cells, a cell with more nodes or text than this is a region of the page.
const MAX_CELL_NODES: usize = 150;
const MAX_CELL_BYTES: usize = 1000;

/// A table's cells, placed. Each place holds an index into `cells`.
pub(super) struct Grid {
    cells: Vec<Cell>,
    rows: Vec<Vec<Option<u32>>>,
    /// What the table holds outside its cells, the caption included.
    stray: Vec<NodeId>,
}

struct Cell {
    node: NodeId,
    row: usize,
    column: usize,
}

impl Grid {
    /// `None` if the table only lays out the page, or is past a limit.
    pub(super) fn new(dom: &Dom, table: NodeId) -> Option<Self> {
        if matches!(dom.attr(table, Attr::Role), Some("presentation" | "none")) || dom.attr(table, Attr::Note).is_some()
        {
            return None;
        }
        let mut grid = Self { cells: Vec::new(), rows: Vec::new(), stray: Vec::new() };
        // For each column, the cell that covers it and the row at which that ends.
        let mut covered: Vec<(u32, usize)> = Vec::new();
        let (mut id, mut places) = (table + 1, 0);
        while id < dom.end(table) {
            match dom.tag(id) {
                Tag::Thead | Tag::Tbody | Tag::Tfoot => {
                    covered.clear();
                    id += 1;
                    continue;
                }
                Tag::Tr => places += grid.add_row(dom, id, &mut covered)?,
                _ => grid.stray.push(id),
            }
            if places > SMALL_TABLE_PLACES + MAX_PLACES_PER_CELL * grid.cells.len() {
                return None;
            }
            id = dom.end(id);
        }
        grid.holds_data(dom).then_some(grid)
    }

    /// Returns the row's width.
    fn add_row(&mut self, dom: &Dom, tr: NodeId, covered: &mut Vec<(u32, usize)>) -> Option<usize> {
        let (row, mut column) = (self.rows.len(), 0);
        for node in dom.children(tr) {
            if !dom.tag(node).is_cell() {
                self.stray.push(node);
                continue;
            }
            while covered.get(column).is_some_and(|cover| cover.1 > row) {
                column += 1;
            }
            if column >= MAX_COLUMNS {
                return None;
            }
            let span =
                |name| dom.attr(node, name).and_then(|span| span.trim().parse::<u32>().ok()).unwrap_or(1) as usize;
            let end = column + span(Attr::Colspan).clamp(1, ((MAX_COLUMNS - column) / 4).max(1));
            // A row span of zero reaches the end of its section.
            let until = if span(Attr::Rowspan) == 0 { usize::MAX } else { row + span(Attr::Rowspan) };
            covered.resize(covered.len().max(end), (0, 0));
            covered[column..end].fill((self.cells.len() as u32, until));
            self.cells.push(Cell { node, row, column });
            column = end;
        }
        self.rows.push(covered.iter().map(|&(cell, until)| (until > row).then_some(cell)).collect());
        Some(covered.len())
    }

    fn holds_data(&self, dom: &Dom) -> bool {
        let headers = self.cells.iter().filter(|cell| dom.tag(cell.node) == Tag::Th).count();
        let is_region = |cell: &Cell| {
            let nodes = dom.descendants(cell.node);
            if headers > 1 {
                return nodes.len() > 20 * MAX_CELL_NODES;
            }
            let is_structure =
                |node| matches!(dom.tag(node), Tag::Table | Tag::Pre | Tag::Blockquote | Tag::H1 | Tag::H2);
            nodes.len() > MAX_CELL_NODES
                || nodes.clone().any(is_structure)
                || nodes.map(|node| dom.text(node).trim_ascii().len()).sum::<usize>() > MAX_CELL_BYTES
        };
        self.rows.len() > 1 && self.cells.iter().any(|cell| cell.column > 0) && !self.cells.iter().any(is_region)
    }
}

impl Writer<'_> {
    pub(super) fn table(&mut self, grid: &Grid) -> Result<(), Error> {
        for &node in &grid.stray {
            self.walk(node..self.dom.end(node))?;
        }
        self.end_block();
        let texts = grid.cells.iter().map(|cell| self.cell(cell.node)).collect::<Result<Vec<_>, _>>()?;
        // Rows and columns in which no text starts are only spacing.
        let filled = || grid.cells.iter().zip(&texts).filter(|(_, text)| !text.is_empty()).map(|(cell, _)| cell);
        let mut rows: Vec<_> = filled().map(|cell| cell.row).collect();
        let mut columns: Vec<_> = filled().map(|cell| cell.column).collect();
        rows.dedup();
        columns.sort_unstable();
        columns.dedup();
        let Some(&first) = rows.first() else { return Ok(()) };
        let line = |row: usize| {
            let place = |column: usize| grid.rows[row].get(column).copied().flatten().map(|cell| cell as usize);
            let is_banner = columns.iter().all(|&column| place(column) == place(columns[0]));
            let mut line = String::from("|");
            for &column in &columns {
                let shown = place(column).filter(|&index| {
                    let starts_here = grid.cells[index].row == row && grid.cells[index].column == column;
                    starts_here || (!is_banner && texts[index].len() <= MAX_REPEATED_BYTES)
                });
                line.extend(shown.map_or(["", "", " |"], |index| [" ", &texts[index], " |"]));
            }
            line
        };
        let is_header = |(cell, text): (&Cell, &String)| {
            let in_head = self.dom.tag(self.dom.parent(self.dom.parent(cell.node))) == Tag::Thead;
            in_head
                || self.dom.tag(cell.node) == Tag::Th
                || text.is_empty()
                || (text.starts_with("**") && text.ends_with("**"))
        };
        let has_header = grid.cells.iter().zip(&texts).filter(|(cell, _)| cell.row == first).all(is_header);
        self.blocks.start_block();
        self.blocks.out.push_str(&if has_header { line(first) } else { format!("|{}", " |".repeat(columns.len())) });
        self.blocks.line(&format!("|{}", " --- |".repeat(columns.len())));
        for &row in &rows[usize::from(has_header)..] {
            self.blocks.line(&line(row));
            self.check()?;
        }
        Ok(())
    }

    /// A cell's content on one line.
    fn cell(&mut self, cell: NodeId) -> Result<String, Error> {
        self.flat = Some(Flat::Cell);
        self.walk(self.dom.descendants(cell))?;
        self.flat = None;
        self.bullet = None;
        let mut text = String::new();
        self.inline.write(&mut text, "<br>", Some(Flat::Cell));
        self.spent += text.len();
        Ok(text)
    }
}
