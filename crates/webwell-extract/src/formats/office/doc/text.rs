//! The characters of a Word 97 document, each with what a reader sees of it.

use std::ops::Range;

use encoding_rs::WINDOWS_1252;

use super::file::{File, Piece};
use super::styles::{Format, Formats};
use crate::formats::office::binary::{number, take_counted};
use crate::formats::office::marks;

const OBJECT: u16 = 0x01;
const FIELD_BEGIN: u16 = 0x13;
const FIELD_RESULT: u16 = 0x14;
const FIELD_END: u16 = 0x15;
const FIXED_HYPHEN: u16 = 0x1E;
/// Those below it end paragraphs, cells and fields, or stand for a note or a picture.
const SPACE: u16 = 0x20;

pub(super) struct Text<'a> {
    file: &'a File,
    pieces: Vec<Piece>,
    formats: Formats<'a>,
}

pub(super) struct Character {
    /// Itself alone.
    pub(super) piece: Piece,
    pub(super) unit: u16,
    pub(super) format: Format,
    /// Whether it is in the instruction of a field, such as a link's address.
    pub(super) is_instruction: bool,
    /// What a check box or a list shows, at the end of its field.
    pub(super) choice: Option<String>,
    /// The id of the embedded file that a field shows, at its end.
    pub(super) object: Option<usize>,
}

impl<'a> Text<'a> {
    pub(super) fn new(file: &'a File) -> Option<Self> {
        Some(Self { file, pieces: file.pieces()?, formats: Formats::new(file) })
    }

    pub(super) fn characters(&self, range: Range<usize>) -> impl Iterator<Item = Character> {
        let Range { start, end } = range;
        let pieces = self.pieces[self.pieces.partition_point(|piece| piece.text.end <= start)..].iter();
        let places = pieces.take_while(move |piece| piece.text.start < end).flat_map(move |piece| {
            (piece.text.start.max(start)..piece.text.end.min(end)).map(move |position| Piece {
                text: position..position + 1,
                at: piece.at + (position - piece.text.start) * piece.width,
                ..*piece
            })
        });
        let (mut format, mut holds) = (Format::default(), 0..0);
        // For each open field, whether it or one around it is still in its instruction.
        let (mut fields, mut choice, mut object) = (Vec::new(), None, None);
        places.map(move |piece| {
            if !holds.contains(&piece.at) {
                (format, holds.end) = self.formats.at(piece.at, piece.width);
                holds.start = piece.at;
            }
            let unit = match self.file.main[piece.at..][..piece.width] {
                [byte @ 0x80..0xA0] => WINDOWS_1252.decode(&[byte]).0.encode_utf16().next().unwrap_or(SPACE),
                ref bytes => number(bytes, 0, piece.width).unwrap_or(0) as u16,
            };
            match unit {
                FIELD_BEGIN => fields.push(true),
                FIELD_RESULT if fields.pop().is_some() => {
                    object = format.data.filter(|_| format.is_object);
                    fields.push(fields.last() == Some(&true));
                }
                FIELD_END => _ = fields.pop(),
                OBJECT if fields.last() == Some(&true) => choice = format.data.and_then(|at| self.choice(at)),
                _ => {}
            }
            let (is_shown, is_instruction) = (format.text.is_hidden != Some(true), fields.last() == Some(&true));
            let choice = choice.take_if(|_| unit == FIELD_END).filter(|_| is_shown);
            let object = object.take_if(|_| unit == FIELD_END).filter(|_| is_shown);
            Character { piece, unit, format, is_instruction, choice, object }
        })
    }

    /// What a reader sees of a part, on one line.
    pub(super) fn line(&self, range: Range<usize>) -> String {
        let mut units = Vec::new();
        for character in self.characters(range).filter(|character| !character.is_instruction) {
            match (character.replacement(), character.unit) {
                (Some(text), _) => units.extend(text.encode_utf16()),
                (_, FIXED_HYPHEN) => units.push(b'-'.into()),
                (_, 0x07 | 0x09..=0x0E) => units.push(SPACE),
                (_, unit) => units.extend((unit >= SPACE).then_some(unit)),
            }
        }
        String::from_utf16_lossy(&units)
    }

    /// From the data of a form's field.
    fn choice(&self, at: usize) -> Option<String> {
        const HEADER_BYTES: usize = 0x44;
        const CHECK_BOX: usize = 1;
        const LIST: usize = 2;
        const UNCHANGED: usize = 25;
        /// Of its format, its help, its status and two macros.
        const TEXTS_BEFORE_LIST: usize = 5;
        let data = self.file.data.get(at..)?.get(HEADER_BYTES..)?.strip_prefix(&[0xFF; 4])?;
        let (flags, mut rest) = (number(data, 0, 2)?, data.get(6..)?);
        let skip_text = |rest: &mut &[u8]| rest.split_off(..4 + 2 * number(rest, 0, 2)?).map(drop);
        skip_text(&mut rest)?;
        let default = number(rest.split_off(..2)?, 0, 2)?;
        let chosen = Some(flags >> 2 & 0x1F).filter(|&chosen| chosen != UNCHANGED).unwrap_or(default);
        match flags & 3 {
            CHECK_BOX => Some(if chosen == 0 { "☐" } else { "☒" }.into()),
            LIST => {
                (0..TEXTS_BEFORE_LIST).try_for_each(|_| skip_text(&mut rest))?;
                let count = number(rest.split_off(..6)?, 2, 2)?;
                let entry = std::iter::from_fn(|| take_counted(&mut rest, 2)).take(count.min(UNCHANGED)).nth(chosen)?;
                Some(String::from_utf16_lossy(&entry).replace(char::is_control, " "))
            }
            _ => None,
        }
    }
}

impl Character {
    /// Whether it is text, and not a part of the document's structure.
    pub(super) fn is_text(&self) -> bool {
        self.unit >= SPACE || self.unit == FIXED_HYPHEN
    }

    /// What a reader sees in its place, if that is something else.
    pub(super) fn replacement(&self) -> Option<String> {
        let Format { text: style, symbol, .. } = self.format;
        match (symbol, style.font.flatten()) {
            _ if !self.is_text() => None,
            _ if style.is_hidden == Some(true) => Some(String::new()),
            _ if self.is_instruction => None,
            // White letters also serve as spaces.
            _ if style.is_illegible() => Some(" ".into()),
            (Some(symbol), _) if self.unit == u16::from(b'(') => Some(symbol.into()),
            (_, Some(font)) if self.unit > SPACE => {
                Some(marks::in_font(&char::from_u32(self.unit.into())?.to_string(), font))
            }
            _ => None,
        }
    }
}
