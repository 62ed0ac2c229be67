//! The text and the tables in the shapes of a PowerPoint 97 slide.

use std::ops::Range;

use foldhash::HashMap;

use super::backgrounds::Background;
use super::styles::styled;
use crate::formats::limits::{MAX_NESTING, MAX_REPEATED_BYTES};
use crate::formats::office::art::{CHILD_ANCHOR, GROUP, Record, SHAPE};
use crate::formats::office::binary::{number, utf16};
use crate::formats::office::marks;
use crate::formats::office::text_style::Font;
use crate::markdown::{Block, Span};

const OBJECT_REFERENCE: usize = 0x0BC1;
const TEXT_HEADER: usize = 0x0F9F;
const TEXT_CHARS: usize = 0x0FA0;
const TEXT_STYLE: usize = 0x0FA1;
const TEXT_BYTES: usize = 0x0FA8;
const TEXT_LINK_RANGE: usize = 0x0FDF;
const INTERACTIVE_INFO: usize = 0x0FF2;
const INTERACTIVE_ATOM: usize = 0x0FF3;
const CLIENT_TEXTBOX: usize = 0xF00D;
const TABLE_FLAGS: usize = 0x039F;
/// PowerPoint allows 75 rows and columns. A larger group is read shape by shape.
const MAX_TABLE_SIDE: usize = 100;

#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    pub(super) fonts: &'a [Font],
    /// Web addresses by their ids.
    pub(super) links: &'a HashMap<usize, String>,
    /// The marks of the embedded files, by their ids.
    pub(super) objects: &'a HashMap<usize, String>,
    pub(super) background: Background<'a>,
}

impl Reader<'_> {
    /// Reads the texts among some records, and the shapes inside them.
    pub(super) fn read(self, records: &[Record], depth: usize, blocks: &mut Vec<Block>) {
        for text in records.chunk_by(|_, next| next.kind != TEXT_HEADER).filter(|text| text[0].kind == TEXT_HEADER) {
            let lines = self.lines(text);
            match number(text[0].body, 0, 4) {
                _ if lines.is_empty() => {}
                Some(0 | 6) => blocks.push(Block::Heading(2, lines.join(&Span::LineBreak))),
                Some(1 | 7 | 8) if lines.len() > 1 => {
                    let items = lines.into_iter().map(|line| vec![Block::Paragraph(line)]).collect();
                    blocks.push(Block::List { start: None, items });
                }
                _ => blocks.extend(lines.into_iter().map(Block::Paragraph)),
            }
        }
        let references = records.iter().filter(|atom| atom.kind == OBJECT_REFERENCE);
        let marks = references.filter_map(|atom| self.objects.get(&number(atom.body, 0, 4)?));
        blocks.extend(marks.map(|mark| Block::Paragraph(Span::plain(mark))));
        for &record in records.iter().filter(|record| record.is_container() && depth < MAX_NESTING) {
            // A group's first shape is the group itself.
            let own = if record.kind == GROUP { record.child(SHAPE).unwrap_or(record) } else { record };
            let is_table = record.kind == GROUP && own.property(TABLE_FLAGS).is_some_and(|flags| flags & 1 != 0);
            if own.is_hidden() {
                continue;
            }
            match is_table.then(|| self.table(record)).flatten() {
                Some(table) => blocks.push(table),
                None => self.read(&record.children().collect::<Vec<_>>(), depth + 1, blocks),
            }
        }
    }

    /// The paragraphs of one text, from its records.
    fn lines(self, text: &[Record]) -> Vec<Vec<Span>> {
        let body = |kind| text.iter().find(|atom| atom.kind == kind).map(|atom| atom.body);
        let units: Vec<u16> = match body(TEXT_CHARS) {
            Some(wide) => utf16(wide).collect(),
            None => body(TEXT_BYTES).unwrap_or_default().iter().copied().map(u16::from).collect(),
        };
        let drawn = body(TEXT_STYLE).and_then(|style| styled(&units, style, self.fonts, self.background));
        let drawn = drawn.unwrap_or_else(|| units.iter().map(|&unit| vec![unit]).collect());
        let (mut lines, mut shifted) = (vec![Vec::new()], None);
        for (range, link) in self.linked_runs(text, units.len()) {
            let run = String::from_utf16_lossy(&drawn[range].concat()).replace('\x0B', "\n");
            for (index, part) in run.split('\r').enumerate() {
                lines.extend((index > 0).then(Vec::new));
                let (spans, last) = (marks::spans(part, &mut shifted), lines.len() - 1);
                match link.filter(|_| index == 0 && !spans.is_empty()) {
                    Some(url) => lines[last].push(Span::Link(url.clone(), spans)),
                    None => lines[last].extend(spans),
                }
            }
        }
        // An asterisk stands for a field, such as the slide's number.
        lines.retain(|line| !matches!(Span::text(line).trim(), "" | "*"));
        lines
    }

    /// The whole text in runs, each with the address that it links to.
    fn linked_runs(&self, text: &[Record], length: usize) -> Vec<(Range<usize>, Option<&String>)> {
        let link = |pair: &[Record]| {
            let url = self.links.get(&number(pair[0].child(INTERACTIVE_ATOM)?.body, 4, 4)?)?;
            Some((number(pair[1].body, 0, 4)?, number(pair[1].body, 4, 4)?, url))
        };
        let pairs = text.windows(2).filter(|pair| (pair[0].kind, pair[1].kind) == (INTERACTIVE_INFO, TEXT_LINK_RANGE));
        let (mut runs, mut done) = (Vec::new(), 0);
        for (start, end, url) in pairs.filter_map(link) {
            let start = start.clamp(done, length);
            runs.extend([(done..start, None), (start..end.clamp(start, length), Some(url))]);
            done = end.clamp(start, length);
        }
        runs.push((done..length, None));
        runs
    }

    /// A table is a group of boxes and lines, and only their places say which cell each box is.
    fn table(self, group: Record) -> Option<Block> {
        let cell = |shape: Record| {
            let anchor = shape.child(CHILD_ANCHOR)?.body;
            let edge = |index: usize| number(anchor, 4 * index, 4).map(|edge| (edge as u32).cast_signed());
            let sides = [edge(1)?..edge(3)?, edge(0)?..edge(2)?];
            let text: Vec<_> = shape.child(CLIENT_TEXTBOX).into_iter().flat_map(Record::children).collect();
            sides.iter().all(|side| !side.is_empty()).then(|| (sides, self.lines(&text).join(&Span::LineBreak)))
        };
        let cells: Vec<_> = group.children().skip(1).filter_map(cell).collect();
        let [rows, columns] = [0, 1].map(|axis| {
            let mut starts: Vec<_> = cells.iter().map(|(sides, _)| sides[axis].start).collect();
            starts.sort_unstable();
            starts.dedup();
            starts
        });
        if rows.len().max(columns.len()) > MAX_TABLE_SIDE || cells.len() > rows.len() * columns.len() {
            return None;
        }
        let within = |starts: &[i32], side: &Range<i32>| {
            starts.partition_point(|&start| start < side.start)..starts.partition_point(|&start| start < side.end)
        };
        let mut grid = vec![vec![Vec::new(); columns.len()]; rows.len()];
        for ([down, across], spans) in &cells {
            let (down, across) = (within(&rows, down), within(&columns, across));
            let repeats = across.len() < columns.len() && Span::text(spans).len() <= MAX_REPEATED_BYTES;
            let count = if repeats { usize::MAX } else { 1 };
            let places = grid[down].iter_mut().flat_map(|row| &mut row[across.clone()]).take(count);
            places.for_each(|place| place.clone_from(spans));
        }
        grid.retain(|row| row.iter().any(|cell| !cell.is_empty()));
        (!grid.is_empty()).then_some(Block::Table(grid))
    }
}
