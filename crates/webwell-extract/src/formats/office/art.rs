//! The records of PowerPoint 97 and of the drawings in every Office 97 file. The names are those of MS-ODRAW.

use super::binary::number;
use super::legibility::WHITE;

pub(super) const GROUP: usize = 0xF003;
pub(super) const SHAPE: usize = 0xF004;
pub(super) const CHILD_ANCHOR: usize = 0xF00F;
pub(super) const CLIENT_ANCHOR: usize = 0xF010;
const PROPERTY_TABLES: [usize; 2] = [0xF00B, 0xF122];
const GROUP_SHAPE_FLAGS: usize = 0x03BF;
/// The flag, and the one that says that it is set.
const HIDDEN: usize = 0x2_0002;
const FILL_TYPE: usize = 0x0180;
const FILL_COLOR: usize = 0x0181;
pub(super) const HEADER_BYTES: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Record<'a> {
    /// Its version in the low four bits, and its instance above them.
    flags: usize,
    pub(super) kind: usize,
    pub(super) body: &'a [u8],
}

impl Record<'_> {
    pub(super) fn instance(self) -> usize {
        self.flags >> 4
    }

    pub(super) fn is_container(self) -> bool {
        self.flags & 0xF == 0xF
    }

    pub(super) fn children(self) -> impl Iterator<Item = Self> {
        records(if self.is_container() { self.body } else { &[] })
    }

    pub(super) fn child(self, kind: usize) -> Option<Self> {
        self.children().find(|child| child.kind == kind)
    }

    /// The value of a property, if this is a table of them or a shape that has one.
    pub(super) fn property(self, id: usize) -> Option<usize> {
        let tables = std::iter::once(self).chain(self.children()).filter(|table| PROPERTY_TABLES.contains(&table.kind));
        let mut entries = tables.flat_map(|table| table.body.chunks_exact(6).take(table.instance()));
        number(entries.find(|entry| number(entry, 0, 2).is_some_and(|key| key & 0x3FFF == id))?, 2, 4)
    }

    /// The four bytes that name the colour of a shape's fill, if that is a plain one.
    pub(super) fn fill(self) -> Option<[u8; 4]> {
        let color = self.property(FILL_COLOR).map_or(WHITE, |color| color as u32);
        (self.property(FILL_TYPE).unwrap_or(0) == 0).then_some(color.to_le_bytes())
    }

    pub(super) fn is_hidden(self) -> bool {
        self.property(GROUP_SHAPE_FLAGS).is_some_and(|flags| flags & HIDDEN == HIDDEN)
    }
}

pub(super) fn records(mut rest: &[u8]) -> impl Iterator<Item = Record<'_>> {
    std::iter::from_fn(move || {
        let (flags, kind, length) = (number(rest, 0, 2)?, number(rest, 2, 2)?, number(rest, 4, 4)?);
        let body;
        (body, rest) = rest.get(HEADER_BYTES..)?.split_at_checked(length)?;
        Some(Record { flags, kind, body })
    })
}

/// The records at any depth, with each container as an empty one before its content, which need not all be there.
pub(super) fn flattened(mut rest: &[u8]) -> impl Iterator<Item = Record<'_>> {
    std::iter::from_fn(move || {
        let head = Record { flags: number(rest, 0, 2)?, kind: number(rest, 2, 2)?, body: &[] };
        let record = if head.is_container() { head } else { records(rest).next()? };
        rest = rest.get(HEADER_BYTES + record.body.len()..)?;
        Some(record)
    })
}
