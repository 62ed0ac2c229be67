//! Parses MTEF, in version 3 (Equation Editor) and version 5 (MathType).

use crate::formats::office::binary::number;

const MAX_DEPTH: usize = 64;
/// What LibreOffice always writes in two unused fields of the header.
const LIBREOFFICE_MARK: [u8; 8] = [0x90, 0xF6, 0x14, 0, 0xB4, 0xEB, 0x14, 0];

const END: u8 = 0;
const LINE: u8 = 1;
const CHAR: u8 = 2;
const TEMPLATE: u8 = 3;
const PILE: u8 = 4;
const MATRIX: u8 = 5;
const EMBELLISHMENT: u8 = 6;
const RULER: u8 = 7;
const FONT_STYLE: u8 = 8;
const SIZE: u8 = 9;
const COLOR: u8 = 15;
const COLOR_DEFINITION: u8 = 16;
const FONT_DEFINITION: u8 = 17;
const PREFERENCES: u8 = 18;
const ENCODING_DEFINITION: u8 = 19;
/// Those from here on state their length.
const FUTURE: u8 = 100;

// Options.
const IS_EMPTY: u8 = 0x01;
const HAS_RULER: u8 = 0x02;
const HAS_SPACING: u8 = 0x04;
const IS_NUDGED: u8 = 0x08;
const HAS_BYTE_POSITION: u8 = 0x04;
const HAS_WORD_POSITION: u8 = 0x10;
const LACKS_CODE: u8 = 0x20;

pub(super) enum Item {
    Line(Vec<Item>),
    /// `style` says what it is typed as, such as text or a function's name.
    Char {
        style: u8,
        code: u16,
        embellishments: Vec<Item>,
    },
    /// Such as a dot or a prime.
    Embellishment(u8),
    /// Its parts are its slots, and then the characters that it draws.
    Template {
        selector: u8,
        variation: u16,
        parts: Vec<Item>,
    },
    /// Lines above each other are a matrix of one column.
    Matrix {
        columns: usize,
        cells: Vec<Item>,
    },
}

struct Reader<'a> {
    rest: &'a [u8],
    is_version_3: bool,
    /// LibreOffice ends a character's embellishments twice.
    ends_twice: bool,
}

/// From an object's stream, whose header has its own length and the equation's. Also says whether it is in version 3.
pub(super) fn parse(stream: &[u8]) -> Option<(Vec<Item>, bool)> {
    let bytes = stream.get(number(stream, 0, 2)?..)?.get(..number(stream, 8, 4)?)?;
    let is_version_3 = *bytes.first().filter(|version| matches!(version, 3 | 5))? == 3;
    let ends_twice = stream.get(16..24) == Some(&LIBREOFFICE_MARK);
    let mut reader = Reader { rest: bytes.get(5..)?, is_version_3, ends_twice };
    if !is_version_3 {
        // The program's name, and options.
        reader.skip_string()?;
        reader.skip(1)?;
    }
    let items = reader.list(0)?;
    // More than padding after its end means that it was misread, and has lost a part.
    (reader.rest.len() < 4 || reader.rest.iter().all(|&byte| byte == END)).then_some((items, is_version_3))
}

impl Reader<'_> {
    fn byte(&mut self) -> Option<u8> {
        self.rest.split_off_first().copied()
    }

    fn word(&mut self) -> Option<u16> {
        Some(u16::from_le_bytes([self.byte()?, self.byte()?]))
    }

    /// One byte, or two more after 255.
    fn number(&mut self) -> Option<usize> {
        self.byte().and_then(|byte| if byte == u8::MAX { self.word().map(usize::from) } else { Some(byte.into()) })
    }

    fn skip(&mut self, count: usize) -> Option<()> {
        self.rest.split_off(..count).map(drop)
    }

    fn skip_if(&mut self, flag: u8, count: usize) -> Option<()> {
        self.skip(if flag == 0 { 0 } else { count })
    }

    fn skip_string(&mut self) -> Option<()> {
        self.skip(memchr::memchr(0, self.rest)? + 1)
    }

    fn list(&mut self, depth: usize) -> Option<Vec<Item>> {
        let mut items = (depth < MAX_DEPTH).then(Vec::new)?;
        loop {
            let tag = self.byte()?;
            match if self.is_version_3 { tag & 0xF } else { tag } {
                END => return Some(items),
                kind @ LINE..=EMBELLISHMENT => {
                    let options = if self.is_version_3 { tag >> 4 } else { self.byte()? };
                    // A large nudge follows two bytes of 128.
                    self.skip_if(options & IS_NUDGED, if self.rest.starts_with(&[128; 2]) { 6 } else { 2 })?;
                    items.push(self.item(kind, options, depth + 1)?);
                }
                kind => self.skip_record(kind)?,
            }
        }
    }

    fn item(&mut self, kind: u8, options: u8, depth: usize) -> Option<Item> {
        Some(match kind {
            LINE => {
                self.skip_if(options & HAS_SPACING, 2)?;
                self.skip_own_ruler(options)?;
                Item::Line(if options & IS_EMPTY == 0 { self.list(depth)? } else { Vec::new() })
            }
            CHAR => {
                let style = self.byte()? ^ 0x80;
                let code = if options & LACKS_CODE == 0 { self.word()? } else { char::REPLACEMENT_CHARACTER as u16 };
                self.skip_if(options & HAS_BYTE_POSITION, 1)?;
                self.skip_if(options & HAS_WORD_POSITION, 2)?;
                let is_embellished = options & (1 << u8::from(self.is_version_3)) != 0;
                let embellishments = if is_embellished { self.list(depth)? } else { Vec::new() };
                self.skip(usize::from(is_embellished && self.ends_twice))?;
                Item::Char { style, code, embellishments }
            }
            TEMPLATE => {
                let (selector, mut variation) = (self.byte()?, u16::from(self.byte()?));
                if variation & 0x80 != 0 && !self.is_version_3 {
                    variation = variation & 0x7F | u16::from(self.byte()?) << 8;
                }
                self.skip(1)?;
                Item::Template { selector, variation, parts: self.list(depth)? }
            }
            PILE => {
                self.skip(2)?;
                self.skip_own_ruler(options)?;
                Item::Matrix { columns: 1, cells: self.list(depth)? }
            }
            MATRIX => {
                self.skip(3)?;
                let [rows, columns] = [self.byte()?, self.byte()?].map(usize::from);
                // Two bits for each line that could be drawn around them.
                self.skip((rows + 1).div_ceil(4) + (columns + 1).div_ceil(4))?;
                Item::Matrix { columns: columns.max(1), cells: self.list(depth)? }
            }
            _ => Item::Embellishment(self.byte()?),
        })
    }

    /// Writers differ on whether it has its tag.
    fn skip_own_ruler(&mut self, options: u8) -> Option<()> {
        if options & HAS_RULER == 0 {
            return Some(());
        }
        self.rest = self.rest.strip_prefix(&[RULER]).unwrap_or(self.rest);
        self.skip_record(RULER)
    }

    /// One that changes only how the equation looks.
    fn skip_record(&mut self, kind: u8) -> Option<()> {
        match kind {
            RULER => self.byte().and_then(|stops| self.skip(3 * usize::from(stops))),
            FONT_STYLE if self.is_version_3 => self.skip(2).and_then(|()| self.skip_string()),
            FONT_STYLE => self.number().and_then(|_| self.skip(1)),
            SIZE => match self.byte()? {
                100 => self.skip(3),
                101 => self.skip(2),
                _ => self.skip(1),
            },
            // Each names a size.
            10..=14 => Some(()),
            COLOR => self.number().map(drop),
            COLOR_DEFINITION => {
                let options = self.byte()?;
                self.skip(6 + 2 * usize::from(options & 1))?;
                if options & 4 == 0 { Some(()) } else { self.skip_string() }
            }
            FONT_DEFINITION => self.number().and_then(|_| self.skip_string()),
            PREFERENCES => {
                self.skip(1)?;
                self.skip_lengths()?;
                self.skip_lengths()?;
                (0..self.byte()?).try_for_each(|_| self.number().and_then(|font| self.skip(font.min(1))))
            }
            ENCODING_DEFINITION => self.skip_string(),
            FUTURE.. => self.number().and_then(|length| self.skip(length)),
            _ => None,
        }
    }

    /// A count, and that many lengths in half bytes, each of which ends with 15.
    fn skip_lengths(&mut self) -> Option<()> {
        let mut left = usize::from(self.byte()?);
        while left > 0 {
            let byte = self.byte()?;
            left = left.saturating_sub(usize::from(byte >> 4 == 0xF) + usize::from(byte & 0xF == 0xF));
        }
        Some(())
    }
}
