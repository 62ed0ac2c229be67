//! The records and strings of an Excel 95 or 97 stream. The names are those of the MS-XLS specification.

use encoding_rs::Encoding;

use crate::formats::office::binary::{number, utf16};

pub(super) const BOF: usize = 0x0809;
pub(super) const EOF: usize = 0x000A;
pub(super) const DATE_1904: usize = 0x0022;
pub(super) const FORMAT: usize = 0x041E;
pub(super) const SERIES_TEXT: usize = 0x100D;
const CONTINUE: usize = 0x003C;

#[derive(Clone, Copy)]
pub(super) struct Record<'a> {
    pub(super) kind: usize,
    pub(super) body: &'a [u8],
    /// What follows it in the stream. A long record goes on there.
    after: &'a [u8],
}

/// Reads across the parts of a long record.
pub(super) struct Cursor<'a> {
    rest: &'a [u8],
    after: &'a [u8],
    /// That of Excel 95's strings. Later ones are Unicode.
    encoding: Option<&'static Encoding>,
}

fn first(stream: &[u8]) -> Option<Record<'_>> {
    let (body, after) = stream.get(4..)?.split_at_checked(number(stream, 2, 2)?)?;
    Some(Record { kind: number(stream, 0, 2)?, body, after })
}

/// None, unless the first opens a substream.
pub(super) fn all(stream: &[u8]) -> impl Iterator<Item = Record<'_>> {
    std::iter::successors(first(stream).filter(|record| record.kind == BOF), |record| first(record.after))
}

/// The records of the workbook's own part or of a sheet, up to and with its end mark. Each says whether it is in a chart
/// inside that sheet.
pub(super) fn substream(stream: &[u8]) -> impl Iterator<Item = (Record<'_>, bool)> {
    all(stream).scan(None, |depth: &mut Option<usize>, record| {
        let inner = depth.map_or(Some(0), |depth| (depth > 0).then_some(depth))? + usize::from(record.kind == BOF);
        *depth = Some(inner - usize::from(record.kind == EOF));
        Some((record, inner > 1))
    })
}

impl<'a> Record<'a> {
    pub(super) fn field(self, at: usize) -> Option<usize> {
        number(self.body, at, 2)
    }

    /// Where a cell is, for the records that open with that.
    pub(super) fn place(self) -> Option<(u32, u32)> {
        Some((self.field(0)? as u32, self.field(2)? as u32))
    }

    pub(super) fn is_continuation(self) -> bool {
        self.kind == CONTINUE
    }

    pub(super) fn cursor(self, at: usize, encoding: Option<&'static Encoding>) -> Cursor<'a> {
        Cursor { rest: self.body.get(at..).unwrap_or_default(), after: self.after, encoding }
    }
}

impl Cursor<'_> {
    fn next_part(&mut self) -> Option<()> {
        Record { body: self.rest, after: self.after, .. } = first(self.after).filter(|next| next.is_continuation())?;
        Some(())
    }

    fn bytes(&mut self, count: usize) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        loop {
            bytes.extend(self.rest.split_off(..self.rest.len().min(count - bytes.len()))?);
            if bytes.len() == count {
                return Some(bytes);
            }
            self.next_part()?;
        }
    }

    fn number(&mut self, width: usize) -> Option<usize> {
        number(&self.bytes(width)?, 0, width)
    }

    /// Each further part opens with a flag that says whether its characters have one byte or two.
    pub(super) fn characters(&mut self, count: usize, mut is_wide: bool) -> Option<Vec<u16>> {
        if let Some(encoding) = self.encoding {
            return Some(encoding.decode_without_bom_handling(&self.bytes(count)?).0.encode_utf16().collect());
        }
        let mut units = Vec::new();
        loop {
            let part = self.rest.split_off(..self.rest.len().min((count - units.len()) << u8::from(is_wide)))?;
            if is_wide {
                units.extend(utf16(part));
            } else {
                units.extend(part.iter().copied().map(u16::from));
            }
            if units.len() == count {
                return Some(units);
            }
            self.next_part()?;
            is_wide = self.number(1)? & 1 != 0;
        }
    }

    /// A string whose length has `width` bytes, and its changes of font.
    pub(super) fn rich_string(&mut self, width: usize) -> Option<(Vec<u16>, Vec<u8>)> {
        let count = self.number(width)?;
        let flags = if self.encoding.is_some() { 0 } else { self.number(1)? };
        let runs = if flags & 8 == 0 { 0 } else { self.number(2)? };
        let readings = if flags & 4 == 0 { 0 } else { self.number(4)? };
        let string = (self.characters(count, flags & 1 != 0)?, self.bytes(4 * runs)?);
        self.bytes(readings)?;
        Some(string)
    }

    pub(super) fn string(&mut self, width: usize) -> Option<String> {
        self.rich_string(width).map(|(units, _)| String::from_utf16_lossy(&units))
    }

    /// A string whose length has two bytes, but only one in Excel 95.
    pub(super) fn label(&mut self) -> Option<String> {
        self.string(if self.encoding.is_some() { 1 } else { 2 })
    }

    /// The changes of font after a cell's own string, in the form that shared strings have.
    pub(super) fn runs(&mut self) -> Option<Vec<u8>> {
        let width = if self.encoding.is_some() { 1 } else { 2 };
        let count = self.number(width)?;
        let runs = self.bytes(2 * width * count)?;
        Some(if width == 1 { runs.into_iter().flat_map(|byte| [byte, 0]).collect() } else { runs })
    }
}
