//! What the formats and the named styles of a Word 97 document do to its text.

use std::ops::Range;

use super::file::File;
use crate::formats::office::art::{self, HEADER_BYTES, Record, SHAPE};
use crate::formats::office::binary::{number, rgb, terminated};
use crate::formats::office::legibility::{WHITE, is_tiny};
use crate::formats::office::marks::{self, SUBSCRIPT, SUPERSCRIPT};
use crate::formats::office::text_style::{Font, TextStyle};

const FIB_STYLES: usize = 0xA2;
const FIB_CHARACTER_BINS: usize = 0xFA;
const FIB_PARAGRAPH_BINS: usize = 0x102;
const FIB_FONTS: usize = 0x112;
const FIB_DRAWINGS: usize = 0x22A;
/// The shapes that float over the text, and over the headers.
const FIB_SHAPES: [usize; 2] = [0x1DA, 0x1E2];

const DELETED: usize = 0x0800;
const VANISH: usize = 0x083C;
const HALF_POINTS: usize = 0x4A43;
const FONT: usize = 0x4A4F;
const SYMBOL: usize = 0x6A09;
const SCRIPT: usize = 0x2A48;
const RISE: usize = 0x4845;
const CHARACTER_STYLE: usize = 0x4A30;
const DATA_PLACE: usize = 0x6A03;
const IS_OBJECT: usize = 0x080A;
const COLOR_INDEX: usize = 0x2A42;
const COLOR: usize = 0x6870;
/// Outline, shadow, imprint, emboss and highlight, with which letters show in any colour.
const EFFECTS: [usize; 5] = [0x0838, 0x0839, 0x0854, 0x0858, 0x2A0C];
/// Of characters and of paragraphs, each in two ages.
const SHADINGS: [usize; 4] = [0x4866, 0xCA71, 0x442D, 0xC64D];
/// The second moves a row's long list of properties elsewhere.
const IN_TABLE: [usize; 2] = [0x2416, 0x6646];
const TABLE_DEFINITION: usize = 0xD608;

/// A longer run that is moved up or down is no script.
const MAX_SCRIPT_CHARACTERS: usize = 8;
/// How far a style is followed to those that it is based on.
const MAX_STYLE_DEPTH: usize = 16;

#[derive(Clone, Copy, Default)]
pub(super) struct Format {
    pub(super) text: TextStyle,
    pub(super) is_in_table: bool,
    /// An inserted symbol, for which the text has a bracket.
    pub(super) symbol: Option<char>,
    /// Where the data stream says more of it.
    pub(super) data: Option<usize>,
    /// Whether `data` is the id of an embedded file instead.
    pub(super) is_object: bool,
}

pub(super) struct Formats<'a> {
    characters: Vec<(Range<usize>, &'a [u8])>,
    paragraphs: Vec<(Range<usize>, &'a [u8])>,
    styles: Vec<TextStyle>,
    fonts: Vec<Font>,
    paper: TextStyle,
}

impl<'a> Formats<'a> {
    pub(super) fn new(file: &'a File) -> Self {
        let is_white = FIB_SHAPES.iter().all(|&fib| file.part(fib).is_empty())
            && background(file.part(FIB_DRAWINGS)).is_none_or(|shape| shape.fill() == Some(WHITE.to_le_bytes()));
        let mut formats = Self {
            characters: file.formats(FIB_CHARACTER_BINS, 1),
            paragraphs: file.formats(FIB_PARAGRAPH_BINS, 13),
            styles: Vec::new(),
            fonts: fonts(file.part(FIB_FONTS)),
            paper: TextStyle { ground: Some(is_white.then_some(WHITE)), ..TextStyle::default() },
        };
        let own = |(base, lists): (usize, Vec<&[u8]>)| {
            (base, lists.iter().fold(Format::default(), |format, list| formats.apply(list, format, false)).text)
        };
        let own: Vec<_> = styles(file.part(FIB_STYLES)).into_iter().map(own).collect();
        let inherited = |style| {
            let chain = std::iter::successors(Some(style), |(base, _): &(usize, TextStyle)| own.get(*base).copied());
            chain.take(MAX_STYLE_DEPTH).fold(TextStyle::default(), |style, (_, base)| style.or(base))
        };
        formats.styles = own.iter().copied().map(inherited).collect();
        formats
    }

    /// The format of the character at this byte of the main stream, and the byte up to which it holds.
    pub(super) fn at(&self, at: usize, width: usize) -> (Format, usize) {
        let (paragraph, paragraph_bytes) = find(&self.paragraphs, at);
        let (characters, character_bytes) = find(&self.characters, at);
        let paragraph = match paragraph {
            [0, words, rest @ ..] => rest.get(..2 * usize::from(*words)),
            [words, rest @ ..] => rest.get(..2 * usize::from(*words) - 1),
            _ => None,
        };
        let (style_index, paragraph) =
            paragraph.and_then(|all| number(all, 0, 2).zip(all.get(2..))).unwrap_or_default();
        let characters = characters.split_first().and_then(|(&size, rest)| rest.get(..size.into())).unwrap_or_default();
        let style = |index: usize| self.styles.get(index).copied().unwrap_or_default();
        let (outer, inner) = (style(style_index), properties(characters).find(|found| found.0 == CHARACTER_STYLE));
        let inner = inner.and_then(|(_, operand)| number(operand, 0, 2)).map(style).unwrap_or_default();
        let format = Format { text: inner.or(outer).or(self.paper), ..Format::default() };
        let is_short = character_bytes.len() <= MAX_SCRIPT_CHARACTERS * width;
        let format = self.apply(characters, self.apply(paragraph, format, false), is_short);
        (format, paragraph_bytes.end.min(character_bytes.end))
    }

    fn apply(&self, list: &[u8], mut format: Format, is_short: bool) -> Format {
        let (text, mut is_deleted, mut rise) = (&mut format.text, false, None);
        let is_styled_hidden = text.is_hidden == Some(true);
        for (property, operand) in properties(list) {
            let value = number(operand, 0, operand.len().min(4)).unwrap_or(0);
            let font = || self.fonts.get(value & 0xFFFF).copied().flatten();
            match (property, value) {
                (DELETED, _) => is_deleted = value & 1 != 0,
                // The upper bit makes the flag count against the style's.
                (VANISH, _) => text.is_hidden = Some((value & 1 != 0) != (value & 0x80 != 0 && is_styled_hidden)),
                (HALF_POINTS, _) => text.is_tiny = Some(is_tiny(value as f32 / 2.0)),
                (FONT, _) => text.font = Some(font()),
                (SYMBOL, _) => format.symbol = Some(marks::inserted_symbol((value >> 16) as u32, font())),
                (SCRIPT, 1) => text.shift = Some(SUPERSCRIPT),
                (SCRIPT, _) => text.shift = Some(if value == 2 { SUBSCRIPT } else { ' ' }),
                (RISE, _) if is_short => rise = marks::of_rise((value as u16).cast_signed().into()),
                (DATA_PLACE, _) => format.data = Some(value),
                (IS_OBJECT, _) => format.is_object = value & 1 != 0,
                (COLOR_INDEX, _) => text.color = Some((value == 8).then_some(WHITE)),
                // The fourth byte says that the colour is automatic.
                (COLOR, _) => text.color = Some(rgb(operand, 0).filter(|_| value >> 24 == 0)),
                (_, 1..) if IN_TABLE.contains(&property) => (format.is_in_table, text.ground) = (true, Some(None)),
                (_, 1..) if EFFECTS.contains(&property) => text.ground = Some(None),
                _ if SHADINGS.contains(&property) && !is_clear(operand) => text.ground = Some(None),
                _ => {}
            }
        }
        text.shift = text.shift.filter(|&mark| marks::is_mark(mark)).or(rise).or(text.shift);
        text.is_hidden = is_deleted.then_some(true).or(text.is_hidden);
        format
    }
}

/// The shape that colours the pages. The main text's drawing follows what all drawings share, and a byte that names it.
fn background(drawings: &[u8]) -> Option<Record<'_>> {
    let shared = art::records(drawings).next()?;
    art::records(drawings.get(HEADER_BYTES + shared.body.len() + 1..)?).next()?.child(SHAPE)
}

/// The format that holds at a byte, and the bytes over which it does. Between formats it is empty.
fn find<'a>(formats: &[(Range<usize>, &'a [u8])], at: usize) -> (&'a [u8], Range<usize>) {
    let next = formats.partition_point(|(bytes, _)| bytes.start <= at);
    match formats[..next].last() {
        Some((bytes, format)) if at < bytes.end => (format, bytes.clone()),
        _ => (&[], at..formats.get(next).map_or(usize::MAX, |(bytes, _)| bytes.start)),
    }
}

/// Each property with its operand, whose size is in the property's upper bits.
fn properties(mut rest: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    std::iter::from_fn(move || {
        let property = number(rest.split_off(..2)?, 0, 2)?;
        let size = match property >> 13 {
            _ if property == TABLE_DEFINITION => number(rest, 0, 2)? + 1,
            6 => usize::from(*rest.split_off_first()?),
            kind => [1, 1, 2, 4, 2, 2, 0, 3][kind],
        };
        Some((property, rest.split_off(..size)?))
    })
}

/// Whether a shading has no pattern, and an automatic colour behind that.
fn is_clear(shading: &[u8]) -> bool {
    matches!(shading, [0, 0] | [0xFF, 0xFF] | [_, _, _, _, _, _, _, 0xFF, 0, 0] | [.., 0xFF, 0xFF])
}

/// For each named style, the one that it is based on and its lists of properties.
fn styles(sheet: &[u8]) -> Vec<(usize, Vec<&[u8]>)> {
    const PARAGRAPH: usize = 1;
    const CHARACTER: usize = 2;
    let field = |at| number(sheet, at, 2).unwrap_or(0);
    let (count, name_start) = (field(2), field(4));
    let read = |start: usize| {
        let style = sheet.get(start + 2..)?.get(..field(start))?;
        let field = |at| number(style, at, 2);
        let first = name_start + 4 + 2 * field(name_start)?;
        let list = |at: usize| style.get(at + 2..)?.get(..field(at)?);
        let lists = match field(2)? & 0xF {
            PARAGRAPH => vec![list(first)?.get(2..)?, list((first + 2 + field(first)?).next_multiple_of(2))?],
            CHARACTER => vec![list(first)?],
            _ => Vec::new(),
        };
        Some((field(2)? >> 4, lists))
    };
    let starts = std::iter::successors(Some(2 + field(0)), |&at| Some(at + 2 + number(sheet, at, 2)?));
    starts.take(count).map(|start| read(start).unwrap_or((usize::MAX, Vec::new()))).collect()
}

fn fonts(table: &[u8]) -> Vec<Font> {
    const NAME_OFFSET: usize = 40;
    let end = |at: usize| Some(at + 1 + number(table, at, 1)?);
    let font = |at: usize| marks::symbol_font(&terminated(table.get(at + NAME_OFFSET..end(at)?)?));
    std::iter::successors(Some(4), |&at| end(at)).map(font).collect()
}
