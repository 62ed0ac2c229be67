//! Where the parts of a Word 97 document lie. The names and offsets are those of the MS-DOC specification.

use std::ops::Range;

use crate::formats::office::binary::number;
use crate::formats::office::compound::Compound;

pub(super) const MAIN_STREAM: &str = "WordDocument";
pub(super) const FIB_LANGUAGE: usize = 0x06;
pub(super) const FIB_FLAGS: usize = 0x0A;
pub(super) const FIB_STORY_LENGTHS: usize = 0x4C;
pub(super) const FIB_PIECES: usize = 0x1A2;
const PAGE_BYTES: usize = 512;
/// In a piece's position, that its characters have one byte each.
const COMPRESSED: usize = 0x4000_0000;

/// The kinds of text, in the order in which they follow each other.
#[derive(Clone, Copy)]
pub(super) enum Story {
    Main,
    Footnotes,
    Headers,
    Comments = 4,
    Endnotes,
    TextBoxes,
    HeaderTextBoxes,
}

pub(super) struct File {
    pub(super) main: Vec<u8>,
    pub(super) table_name: &'static str,
    pub(super) table: Vec<u8>,
    pub(super) data: Vec<u8>,
}

/// Characters that lie together in the main stream.
#[derive(Clone)]
pub(super) struct Piece {
    /// Their positions in the text.
    pub(super) text: Range<usize>,
    pub(super) at: usize,
    /// The bytes for each: two of UTF-16, or one of Windows-1252.
    pub(super) width: usize,
    /// Names changes of format that a quick save made.
    pub(super) modifier: u16,
}

impl File {
    /// `None` also if it is locked.
    pub(super) fn open(compound: &mut Compound) -> Option<Self> {
        let main = compound.stream(MAIN_STREAM).filter(|main| main.len() >= FIB_PIECES + 8)?;
        let flags = number(&main, FIB_FLAGS, 2).filter(|flags| flags & 0x100 == 0)?;
        let table_name = if flags & 0x200 == 0 { "0Table" } else { "1Table" };
        let (table, data) = (compound.stream(table_name)?, compound.stream("Data").unwrap_or_default());
        Some(Self { main, table_name, table, data })
    }

    /// The part of the table stream that the field at `fib` names.
    pub(super) fn part(&self, fib: usize) -> &[u8] {
        let part = || self.table.get(number(&self.main, fib, 4)?..)?.get(..number(&self.main, fib + 4, 4)?);
        part().unwrap_or_default()
    }

    /// A list of positions, made to ascend, and the entry of `size` bytes that goes with each but the last.
    pub(super) fn list(&self, fib: usize, size: usize) -> (Vec<usize>, Vec<&[u8]>) {
        list(self.part(fib), size)
    }

    pub(super) fn story(&self, story: Story) -> Range<usize> {
        let length = |index: usize| number(&self.main, FIB_STORY_LENGTHS + 4 * index, 4).unwrap_or(0);
        let start = (0..story as usize).map(length).fold(0, usize::saturating_add);
        start..start.saturating_add(length(story as usize))
    }

    /// The parts of a story, such as its notes, by the list at `fib`.
    pub(super) fn divide(&self, story: Story, fib: usize, size: usize) -> Vec<Range<usize>> {
        let Range { start, end } = self.story(story);
        let place = |offset: usize| start.saturating_add(offset).min(end);
        self.list(fib, size).0.windows(2).map(|pair| place(pair[0])..place(pair[1])).collect()
    }

    /// In the order of the text.
    pub(super) fn pieces(&self) -> Option<Vec<Piece>> {
        let (positions, entries) = list(self.part(FIB_PIECES).get(self.modifiers()?.len() + 5..)?, 8);
        let piece = |(text, entry): (&[usize], &[u8])| {
            let place = number(entry, 2, 4)?;
            let (at, width) = if place & COMPRESSED == 0 { (place, 2) } else { ((place & (COMPRESSED - 1)) / 2, 1) };
            self.main.get(at..)?.get(..(text[1] - text[0]).checked_mul(width)?)?;
            Some(Piece { text: text[0]..text[1], at, width, modifier: number(entry, 6, 2)? as u16 })
        };
        // Pieces that shared their bytes would make a short file long.
        let is_plausible = positions.last().is_some_and(|&length| length <= self.main.len());
        is_plausible.then(|| positions.windows(2).zip(entries).map(piece).collect())?
    }

    /// The table of `pieces`, in the form in which a file has it.
    pub(super) fn piece_table(&self, pieces: &[Piece]) -> Option<Vec<u8>> {
        let mut table = self.modifiers()?.to_vec();
        table.push(2);
        let ends = pieces.iter().map(|piece| piece.text.end);
        table.extend(
            [4 + 12 * pieces.len(), 0].into_iter().chain(ends).flat_map(|number| (number as u32).to_le_bytes()),
        );
        for piece in pieces {
            let place = if piece.width == 1 { (2 * piece.at) | COMPRESSED } else { piece.at };
            table.extend([&[0, 0][..], &(place as u32).to_le_bytes(), &piece.modifier.to_le_bytes()].concat());
        }
        Some(table)
    }

    /// What stands before the list of pieces.
    fn modifiers(&self) -> Option<&[u8]> {
        let (part, mut at) = (self.part(FIB_PIECES), 0);
        while *part.get(at)? == 1 {
            at += 3 + number(part, at + 1, 2)?;
        }
        Some(&part[..at])
    }

    /// The bytes of the main stream that each entry in the pages of formats is for, ascending, with the rest of its page
    /// from where its format starts. An entry has `size` bytes.
    pub(super) fn formats(&self, fib: usize, size: usize) -> Vec<(Range<usize>, &[u8])> {
        let mut numbers: Vec<_> = self.list(fib, 4).1.into_iter().filter_map(|bin| number(bin, 0, 3)).collect();
        numbers.sort_unstable();
        numbers.dedup();
        let pages =
            numbers.into_iter().filter_map(|page| self.main.get((page & 0x3F_FFFF) * PAGE_BYTES..)?.get(..PAGE_BYTES));
        let mut formats = Vec::new();
        for page in pages {
            let count = usize::from(page[PAGE_BYTES - 1]);
            formats.extend((0..count).map_while(|index| {
                let bytes = number(page, 4 * index, 4)?..number(page, 4 * index + 4, 4)?;
                let start = 2 * number(page, 4 * (count + 1) + size * index, 1)?;
                Some((bytes, if start == 0 { &[] } else { &page[start..] }))
            }));
        }
        formats.sort_by_key(|(bytes, _)| bytes.start);
        formats
    }
}

fn list(part: &[u8], size: usize) -> (Vec<usize>, Vec<&[u8]>) {
    let Some(count) = part.len().checked_sub(4).map(|length| length / (4 + size)) else { return Default::default() };
    let (positions, entries) = part.split_at(4 * (count + 1));
    let positions = positions.chunks(4).scan(0, |last, bytes| {
        *last = number(bytes, 0, 4)?.max(*last);
        Some(*last)
    });
    (positions.collect(), entries.chunks_exact(size.max(1)).take(count).collect())
}
