//! Cuts Markdown into the pieces that are ranked: about a paragraph each, and never across a heading.

use std::ops::Range;

use super::{Heading, slice_end};
use crate::lines::{Line, Part, lines};

/// Short blocks are joined until a chunk has this many bytes.
const MIN_BYTES: usize = 200;
/// Longer prose is split.
const MAX_BYTES: usize = 700;

pub(super) struct Chunk {
    pub range: Range<usize>,
    /// The index of the nearest heading at or before its start.
    pub heading: Option<usize>,
    /// For later rows of a table, the header and delimiter rows.
    pub table_header: Option<Range<usize>>,
}

/// No chunk has more than `budget` characters. Code blocks and table rows are split only if they would.
pub(super) fn chunks(content: &str, headings: &[Heading], budget: usize) -> Vec<Chunk> {
    let max = MAX_BYTES.min(budget);
    let mut cutter =
        Cutter { content, budget, max, chunks: Vec::new(), heading: None, table_header: None, open: false };
    let mut next_heading = 0;
    let mut after_blank = false;
    let mut lines = lines(content).peekable();
    while let Some(line) = lines.next() {
        if line.is_blank() {
            after_blank = true;
            cutter.table_header = None;
            continue;
        }
        if headings.get(next_heading).is_some_and(|heading| heading.byte_offset == line.start) {
            cutter.heading = Some(next_heading);
            cutter.open = false;
            next_heading += 1;
        }
        let mut range = line.start..line.end();
        let starts_block = std::mem::take(&mut after_blank);
        if line.part == Part::FenceStart {
            while let Some(code) = lines.next_if(|next| next.part == Part::Code) {
                range.end = code.end();
            }
            cutter.add_whole(range, true);
        } else if let Some(delimiter) = lines.next_if(|next| line.text.contains('|') && is_delimiter_row(next)) {
            range.end = delimiter.end();
            cutter.table_header = None;
            cutter.add_whole(range.clone(), true);
            cutter.table_header = Some(range);
        } else if cutter.table_header.is_some() && line.text.contains('|') {
            cutter.add_whole(range, true);
        } else {
            cutter.table_header = None;
            // Wrapped lines stay together, but the items of a list may part.
            cutter.add_split(range, starts_block || crate::lines::after_list_marker(line.text.trim_start()).is_some());
        }
    }
    cutter.chunks
}

fn is_delimiter_row(line: &Line) -> bool {
    line.text.bytes().all(|byte| b"|-: \r\n".contains(&byte)) && line.text.contains('|') && line.text.contains('-')
}

struct Cutter<'a> {
    content: &'a str,
    budget: usize,
    max: usize,
    chunks: Vec<Chunk>,
    heading: Option<usize>,
    table_header: Option<Range<usize>>,
    /// Whether the last chunk may still grow.
    open: bool,
}

impl Cutter<'_> {
    fn add_whole(&mut self, range: Range<usize>, starts_block: bool) {
        if range.len() > self.budget && self.content[range.clone()].chars().count() > self.budget {
            self.add_split(range, starts_block);
        } else {
            self.add(range, starts_block);
        }
    }

    fn add_split(&mut self, mut range: Range<usize>, mut starts_block: bool) {
        while range.len() > self.max {
            let end = self.break_in(range.clone());
            self.add(range.start..end, starts_block);
            range.start = end;
            starts_block = true;
        }
        if !range.is_empty() {
            self.add(range, starts_block);
        }
    }

    /// The end of a line or sentence in the later part of the first `max` bytes.
    fn break_in(&self, range: Range<usize>) -> usize {
        let window = self.content.floor_char_boundary(range.start + self.max / 3)
            ..self.content.floor_char_boundary(range.start + self.max);
        let text = &self.content.as_bytes()[window.clone()];
        let after = |mark: &str| memchr::memmem::rfind(text, mark.as_bytes()).map(|at| window.start + at + mark.len());
        ["\n", ". ", "。"].into_iter().find_map(after).unwrap_or_else(|| {
            slice_end(&self.content[..range.end], range.start, self.content[range.start..window.end].chars().count())
        })
    }

    fn add(&mut self, range: Range<usize>, starts_block: bool) {
        if let Some(last) = self.chunks.last_mut().filter(|_| self.open) {
            let is_short = last.range.len() < MIN_BYTES;
            let limit = if is_short { self.budget } else { self.max };
            if (is_short || !starts_block) && range.end - last.range.start <= limit {
                last.range.end = range.end;
                return;
            }
        }
        self.chunks.push(Chunk { range, heading: self.heading, table_header: self.table_header.clone() });
        self.open = true;
    }
}
